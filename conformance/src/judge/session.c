#include "session.h"
#include "../memory/threads.h"
#include "turns.h"
#include <assay/text.h>

/* Running out of memory is nobody's fault. After an error, the blame stays on the call that failed, and not on the
 * probe of the device. Returns whether the status is ASSAY_OK. */
static bool went_through(assay_session *s, assay_status status, const char *step, const assay_error *error) {
    if (status == ASSAY_OK) return true;
    s->mishap = (assay_mishap){.outcome = ASSAY_ERROR};
    if (status == ASSAY_UNSUPPORTED) s->mishap.outcome = ASSAY_DECLINED;
    if (status == ASSAY_NO_MEMORY) s->mishap.outcome = ASSAY_SKIPPED;
    ASSAY_WRITE(s->mishap.detail, "%s", error->message[0] ? error->message : "no reason was given");
    if (s->mishap.outcome != ASSAY_ERROR) return false;

    ASSAY_WRITE(s->mishap.cause, "%s fails", step);
    assay_progress *progress = s->judge->buffers.device.progress;
    const assay_call failed = progress->call;
    s->is_device_lost = !assay_buffers_respond(&s->judge->buffers);
    progress->call = failed;
    return false;
}

/* Only a plan or its first run can decline a problem. */
static bool has_moved(assay_session *s, assay_status status, const assay_error *error) {
    return went_through(s, status == ASSAY_UNSUPPORTED ? ASSAY_FAILED : status, "moving memory", error);
}

static bool prepare(assay_session *s, assay_prepared *p) {
    const assay_device *device = &s->judge->buffers.device;
    assay_error error = {""};
    assay_status status = ASSAY_OK;
    if (s->variant->compiles) assay_end_turn(s->judge);
    if (device->backend->prepare) {
        assay_enter_backend(device, ASSAY_IN_PREPARE);
        status =
            device->backend->prepare(device->context, &p->problem, s->variant, &p->plan, &p->workspace_bytes, &error);
        assay_leave_backend(device, status);
    }
    p->state = status == ASSAY_OK ? ASSAY_PREPARED : ASSAY_REFUSED;
    if (status == ASSAY_OK) assay_await_turn(s->judge, &p->problem);
    if (status == ASSAY_OK && (p->workspace_bytes < 0 || p->workspace_bytes >= INT64_C(1) << 56))
        status = ASSAY_FAIL(&error, ASSAY_FAILED, "it asked for a workspace of %s bytes",
                            assay_commas(p->workspace_bytes).text);
    return went_through(s, status, "prepare", &error);
}

static void release(assay_session *s, assay_prepared *p) {
    const assay_device *device = &s->judge->buffers.device;
    if (p->state == ASSAY_PREPARED && device->backend->release) {
        assay_enter_backend(device, ASSAY_IN_RELEASE);
        device->backend->release(device->context, p->plan);
        assay_leave_backend(device, ASSAY_OK);
    }
    p->state = ASSAY_UNPREPARED;
}

bool assay_session_begin(assay_session *s, assay_judge *judge, const assay_problem *problem,
                         const assay_variant *variant, uint64_t seed) {
    *s = (assay_session){.judge = judge, .variant = variant, .seed = seed, .own.problem = *problem};
    assay_progress *progress = judge->buffers.device.progress;
    progress->check = ASSAY_CHECKS;
    progress->unmapped[0] = '\0';
    memset(progress->checks, 0, sizeof progress->checks);
    assay_error error = {""};
    return went_through(s, assay_problem_check(problem, &error), "prepare", &error) && prepare(s, &s->own);
}

void assay_session_end(assay_session *s, assay_verdict *verdict) {
    verdict->executions = s->executions;
    verdict->device_lost = s->is_device_lost;
    if (s->is_device_lost) {
        assay_end_turn(s->judge); /* a process that holds a GPU is slow to end */
        return;
    }
    s->judge->buffers.device.progress->check = ASSAY_CHECKS;
    release(s, &s->own);
    release(s, &s->exact);
    assay_buffers_trim(&s->judge->buffers, INT64_C(1) << 30);
    if (s->executions > 0) assay_reset_threads(); /* so that one variant's rounding mode is not the next one's */
}

void assay_report_mishap(const assay_session *s, assay_verdict *verdict) {
    verdict->outcome = s->mishap.outcome;
    ASSAY_WRITE(verdict->cause, "%s", s->mishap.cause);
    ASSAY_WRITE(verdict->detail, "%s", s->mishap.detail);
}

/* NULL, with the mishap set, if the variant does not take the stand-ins. */
static assay_prepared *plan_for(assay_session *s, const assay_subject *subject, const assay_trial *trial) {
    const bool are_own = subject->alpha == s->own.problem.alpha && subject->beta == s->own.problem.beta;
    if (trial->has_own_factors || subject->has_constant_factors || are_own) return &s->own;
    if (s->exact.state == ASSAY_PREPARED) return &s->exact;
    s->exact.problem = s->own.problem;
    s->exact.problem.alpha = subject->alpha;
    s->exact.problem.beta = subject->beta;
    if (prepare(s, &s->exact)) return &s->exact;
    if (s->mishap.outcome == ASSAY_DECLINED)
        ASSAY_APPEND(s->mishap.detail, " (the exact checks need alpha %g and beta %g)", subject->alpha, subject->beta);
    if (!s->is_device_lost) release(s, &s->exact);
    return NULL;
}

static bool run(assay_session *s, assay_prepared *p, const assay_problem *problem, const assay_buffers *buffers) {
    const assay_device *device = &s->judge->buffers.device;
    assay_error error = {""};
    assay_enter_backend(device, ASSAY_IN_RUN);
    assay_status status =
        assay_leave_backend(device, device->backend->run(device->context, problem, p->plan, buffers, &error));
    if (status == ASSAY_UNSUPPORTED && p->has_run) status = ASSAY_FAILED;
    p->has_run = true;
    s->executions += status == ASSAY_OK;
    return went_through(s, status, "run", &error);
}

bool assay_run_unchecked(assay_session *s, const assay_buffers *buffers) {
    return run(s, &s->own, &s->own.problem, buffers);
}

static assay_status load(assay_session *s, const assay_prepared *p, const assay_subject *subject,
                         const assay_trial *trial, assay_arrangement arrangement, const assay_data **data,
                         assay_error *error) {
    ASSAY_TRY(assay_store_get(&s->judge->store, &p->problem, &trial->recipe, s->seed, data, error));
    assay_loading loading = {.problem = &p->problem,
                             .workspace_bytes = p->workspace_bytes,
                             .overread_bytes = subject->declared.overread_bytes,
                             .placement = arrangement.placement,
                             .placed = arrangement.buffers};
    assay_data_load(*data, trial->start, &loading);
    return assay_buffers_load(&s->judge->buffers, &loading, error);
}

typedef struct {
    const assay_trial *trial;
    assay_execution *execution;
} comparing;

static void compare_box(void *context, const assay_result_box *box) {
    const comparing *c = context;
    assay_compare_box(c->execution->data, c->trial, box, &c->execution->comparison);
}

static bool is_compared_alike(const assay_last_comparison *last, const assay_data *data, const assay_trial *trial) {
    return last->identity == data->identity && last->is_measured == trial->is_measured &&
           memcmp((const char *)&last->tolerance, (const char *)&trial->tolerance, sizeof last->tolerance) == 0;
}

static assay_status collect(assay_judge *judge, const assay_trial *trial, assay_execution *e, assay_error *error) {
    assay_last_comparison *last = &judge->last[e->data - judge->store.data];
    bool is_repeat = is_compared_alike(last, e->data, trial);
    last->identity = 0;
    ASSAY_TRY(assay_buffers_inspect(&judge->buffers, &is_repeat, &e->damage, error));
    if (trial->recipe.is_unanswered) return ASSAY_OK;
    if (is_repeat) {
        e->comparison = last->comparison;
    } else {
        comparing c = {trial, e};
        const assay_result_reader reader = {.take = compare_box, .context = &c, .takes_table = true};
        ASSAY_TRY(assay_buffers_read_result(&judge->buffers, reader, &e->damage, error));
    }
    /* Damage to the gaps between its elements would be part of a result's cached bytes. */
    if (!e->damage.is_found)
        *last = (assay_last_comparison){e->data->identity, trial->tolerance, trial->is_measured, e->comparison};
    return ASSAY_OK;
}

static bool execute_live(void *context, assay_session *s, const assay_order *order, assay_execution *e) {
    (void)context;
    assay_prepared *p = order->prepared;
    assay_error error = {""};
    if (!has_moved(s, load(s, p, order->subject, order->trial, order->arrangement, &e->data, &error), &error))
        return false;
    assay_problem problem = p->problem;
    assay_draw_ends(&order->trial->recipe, s->seed, &problem);
    if (!run(s, p, &problem, &s->judge->buffers.addresses)) return false;
    return has_moved(s, collect(s->judge, order->trial, e, &error), &error);
}

static bool read_live_result(void *context, assay_session *s, assay_result_reader reader) {
    (void)context;
    assay_error error = {""};
    assay_damage known = {.is_found = true};
    return has_moved(s, assay_buffers_read_result(&s->judge->buffers, reader, &known, &error), &error);
}

const assay_executor *assay_executor_of(const assay_judge *judge) {
    static const assay_executor live = {.execute = execute_live, .read_result = read_live_result};
    return judge->executor ? judge->executor : &live;
}

bool assay_execute(assay_session *s, const assay_subject *subject, const assay_trial *trial,
                   assay_arrangement arrangement, assay_execution *e) {
    *e = (assay_execution){0};
    const assay_order order = {plan_for(s, subject, trial), subject, trial, arrangement};
    const assay_executor *executor = assay_executor_of(s->judge);
    return order.prepared && executor->execute(executor->context, s, &order, e);
}

static void survey_box(void *survey, const assay_result_box *box) { assay_survey_box(survey, box); }

bool assay_survey_result(assay_session *s, assay_survey *survey) {
    const assay_executor *executor = assay_executor_of(s->judge);
    return executor->read_result(executor->context, s, (assay_result_reader){.take = survey_box, .context = survey});
}
