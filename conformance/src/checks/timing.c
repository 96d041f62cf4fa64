/* Timing a backend or the reference, warm, on the data of `real`. */
#include "session.h"
#include <math.h>

/* The best of at least three runs, and of as many as fit in a tenth of a second. */
static double best_time(bool (*run)(void *context), void *context) {
    double best = INFINITY;
    const int64_t start = assay_nanoseconds();
    for (int runs = 0; runs < 3 || assay_seconds_since(start) < 0.1; runs++) {
        const int64_t before = assay_nanoseconds();
        if (!run(context)) return 0;
        best = fmin(best, assay_seconds_since(before));
    }
    return best;
}

static bool run_backend(void *session) { return assay_run_again(session); }

/* Real values that need no answer: nothing judges them. */
static assay_trial timing_trial(assay_subject *subject) {
    assay_trial trial;
    subject->streamed = false;
    assay_plan_trial(subject, ASSAY_REAL, 0, &trial);
    trial.recipe.unanswered = true;
    return trial;
}

double assay_judge_time(assay_judge *judge, const assay_problem *problem, const assay_variant *variant,
                        assay_verdict *verdict) {
    assay_session session;
    double seconds = 0;
    if (assay_session_begin(&session, judge, problem, variant, 0, verdict)) {
        assay_subject subject = assay_subject_of(problem, variant->declaration);
        const assay_trial trial = timing_trial(&subject);
        if (assay_execute(&session, &subject, &trial, false).data) seconds = best_time(run_backend, &session);
    }
    assay_session_end(&session);
    return seconds;
}

typedef struct {
    const assay_problem *problem;
    void *data[ASSAY_SLOTS];
    assay_error *error;
    assay_status status;
} reference_call;

static bool run_reference(void *context) {
    reference_call *c = context;
    c->status = assay_compute(c->problem, assay_inputs_of(c->problem, c->data),
                              c->data[assay_roles_of(c->problem->direction).result], c->error);
    return c->status == ASSAY_OK;
}

assay_status assay_time_reference(const assay_problem *problem, double *seconds, assay_error *error) {
    static const assay_backend host = {.version = ASSAY_BACKEND_VERSION, .name = "reference"};
    assay_judge judge = {.watch.device = {&host, &assay_host_memory, NULL, &judge.own_progress}};
    assay_subject subject = assay_subject_of(problem, (assay_declaration){0});
    const assay_trial trial = timing_trial(&subject);
    assay_data *data;
    reference_call call = {.problem = problem,
                           .error = error,
                           .status = assay_data_get(&judge.store, problem, &trial.recipe, 0, &data, error)};
    if (call.status == ASSAY_OK)
        call.status = assay_watch_load(&judge.watch, problem, assay_data_contents(data), 0, ASSAY_GUARDED, 0, error);
    assay_data_free(&judge.store);
    for (assay_slot slot = 0; slot < ASSAY_SLOTS; slot++)
        call.data[slot] = assay_address(judge.watch.buffers.tensor[slot]);
    if (call.status == ASSAY_OK) *seconds = best_time(run_reference, &call);
    assay_watch_trim(&judge.watch, 0);
    return call.status;
}
