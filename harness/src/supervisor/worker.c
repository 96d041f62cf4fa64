#include "worker.h"
#include <assay/clock.h>
#include <assay/text.h>
#include <math.h>

enum { EXIT_SECONDS = 5, CLOSE_SECONDS = 10, MAX_KILLS = 3 };

bool assay_worker_take_spare(assay_worker *w) {
    w->process_was_spare = assay_spares_take(w->spares, &w->process);
    if (!w->process_was_spare) return false;
    w->state = ASSAY_WORKER_WAITING;
    /* Something may have spoilt the spare while it waited. */
    if (w->health.stage == ASSAY_NO_HEALTH_CHECK) w->health = assay_health_check_after_death(w->history);
    return true;
}

/* Takes a warm spare, or leaves the worker absent until one is warm. With none on the way, it starts a process. */
static assay_status get_process(assay_worker *w, assay_error *error) {
    if (assay_worker_take_spare(w) || assay_spares_are_coming(w->spares)) return ASSAY_OK;
    assay_spares_await_dying(w->spares);
    ASSAY_TRY(assay_process_start(&w->process, w->setup, w->number, error));
    w->state = ASSAY_WORKER_STARTING;
    return ASSAY_OK;
}

assay_status assay_worker_advance(assay_worker *w, assay_error *error) {
    if (w->state == ASSAY_WORKER_ABSENT) ASSAY_TRY(get_process(w, error));
    if (w->state != ASSAY_WORKER_WAITING || w->task.state == ASSAY_TASK_NONE) return ASSAY_OK;
    assay_request request;
    if (w->health.stage == ASSAY_NO_HEALTH_CHECK) {
        assay_task_request(&w->task, &request);
        request.takes_turns = w->takes_turns;
        w->state = ASSAY_WORKER_ON_TASK;
    } else {
        assay_health_request(&w->health, w->history, &request);
        w->state = ASSAY_WORKER_CHECKING_HEALTH;
    }
    /* A large case may need the memory that killed processes still hold. */
    if (request.kind == ASSAY_DO_JOB && assay_needs_much_memory(&request.job.problem))
        assay_spares_await_dying(w->spares);
    assay_process_send(&w->process, &request);
    assay_spares_fill(w->spares, w->setup, w->number);
    return ASSAY_OK;
}

static void discard_process(assay_worker *w) {
    w->watched.entered = 0;
    assay_spares_discard(w->spares, &w->process);
    w->state = ASSAY_WORKER_ABSENT;
}

/* A task that has ended with errors may have met a device that fails everything, so its findings wait for a check. */
static void hold_findings_with_errors(assay_worker *w) {
    if (w->task.state != ASSAY_TASK_JUDGED || w->setup->in_process || !assay_task_has_errors(&w->task)) return;
    const assay_health_check check = assay_health_check_after_errors(w->history);
    if (check.stage == ASSAY_NO_HEALTH_CHECK) return;
    w->health = check;
    w->holds_findings = true;
}

static assay_status fail_health_check(assay_worker *w, const char *how, bool died_in_a_kernel, assay_error *error) {
    const assay_health_failure failure = {how, w->process_was_spare, died_in_a_kernel};
    discard_process(w);
    assay_spares_clear(w->spares);
    if (w->holds_findings) assay_task_excuse_later_errors(&w->task);
    return assay_health_check_failed(&w->health, w->history, failure, error);
}

/* Nobody is blamed, and the same work is tried again. The OOM killer would strike for ever, so there is a limit. */
static assay_status take_kill(assay_worker *w, const assay_death *death, bool was_on_task, assay_error *error) {
    w->kills++;
    const bool gives_up = w->kills >= MAX_KILLS;
    const bool was_on_a_variant = was_on_task && death->status.stage == ASSAY_ON_A_VARIANT;
    if (gives_up && !was_on_a_variant)
        return ASSAY_FAIL(
            error, ASSAY_FAILED,
            "one worker after another is killed from outside, perhaps for lack of memory; the last %.300s", death->how);
    if (gives_up) w->kills = 0;
    if (!was_on_task) return ASSAY_OK;
    ASSAY_TRY(assay_task_take_kill(&w->task, death, gives_up, error));
    hold_findings_with_errors(w);
    return ASSAY_OK;
}

static assay_status take_death_on_task(assay_worker *w, const assay_death *death, assay_error *error) {
    if (death->kind == ASSAY_CRASHED && death->status.progress.entered == 0)
        return ASSAY_FAIL(error, ASSAY_FAILED, "a worker %.300s in Assay's own code, during %s; no kernel is blamed",
                          death->how, death->status.variant.name);
    w->kills = 0;
    ASSAY_TRY(assay_task_take_death(&w->task, death, error));
    hold_findings_with_errors(w);
    return ASSAY_OK;
}

/* The death comes with its kind and its description, and gets the status that the process left. */
static assay_status take_death(assay_worker *w, assay_death *death, assay_error *error) {
    death->status = *w->process.status;
    const assay_worker_state state = w->state;
    discard_process(w);
    if (death->kind == ASSAY_KILLED_FROM_OUTSIDE) {
        if (state == ASSAY_WORKER_WAITING) return ASSAY_OK;
        return take_kill(w, death, state == ASSAY_WORKER_ON_TASK, error);
    }
    if (state == ASSAY_WORKER_STARTING)
        return ASSAY_FAIL(error, ASSAY_FAILED, "the backend did not start: %.400s", death->how);
    if (state == ASSAY_WORKER_CHECKING_HEALTH)
        return fail_health_check(w, death->how, death->status.progress.call != ASSAY_IN_MEMORY, error);
    w->spares->are_wanted = true;
    w->health = assay_health_check_after_death(w->history);
    return state == ASSAY_WORKER_ON_TASK ? take_death_on_task(w, death, error) : ASSAY_OK;
}

static assay_status take_lost_device(assay_worker *w, const assay_finding *finding, assay_error *error) {
    const char *reason = finding->verdict.detail;
    if (w->setup->in_process)
        return ASSAY_FAIL(error, ASSAY_FAILED, "%s lost the device (%.300s), and --in-process cannot go on",
                          finding->variant.name, reason);
    assay_death death = {.kind = ASSAY_LOST_DEVICE};
    ASSAY_WRITE(death.how, "%s", reason);
    return take_death(w, &death, error);
}

static assay_status take_refusal(const assay_worker *w, const assay_message *message, assay_error *error) {
    const char *reason = message->refusal.error.message;
    if (w->state != ASSAY_WORKER_STARTING) return ASSAY_FAIL(error, ASSAY_FAILED, "%s", reason);
    const bool is_bad_usage = message->refusal.status == ASSAY_INVALID && !w->identity.name[0];
    if (is_bad_usage) return ASSAY_FAIL(error, ASSAY_INVALID, "%s", reason);
    return ASSAY_FAIL(error, ASSAY_FAILED, "the backend did not start: %.480s", reason);
}

static assay_status take_health_message(assay_worker *w, const assay_message *message, assay_error *error) {
    const assay_verdict *verdict = &message->finding.verdict;
    if (message->kind == ASSAY_FOUND)
        return verdict->outcome == ASSAY_ERROR ? fail_health_check(w, verdict->detail, false, error) : ASSAY_OK;
    assay_health_check_passed(&w->health, w->history);
    w->holds_findings = false;
    w->state = ASSAY_WORKER_WAITING;
    return ASSAY_OK;
}

static assay_status take_task_message(assay_worker *w, const assay_message *message, assay_error *error) {
    w->kills = 0;
    ASSAY_TRY(assay_task_take_message(&w->task, message, error));
    if (message->kind == ASSAY_FOUND)
        assay_health_learn(w->history, &w->task.job, &w->task.findings[w->task.count - 1]);
    else w->state = ASSAY_WORKER_WAITING;
    hold_findings_with_errors(w);
    return ASSAY_OK;
}

assay_status assay_worker_take_message(assay_worker *w, const assay_message *message, assay_error *error) {
    switch (message->kind) {
    case ASSAY_READY:
        if (!w->identity.name[0]) w->identity = message->ready;
        w->state = ASSAY_WORKER_WAITING;
        return ASSAY_OK;
    case ASSAY_REFUSES: return take_refusal(w, message, error);
    case ASSAY_DYING: return take_lost_device(w, &message->finding, error);
    case ASSAY_FOUND:
    case ASSAY_DONE: break;
    }
    if (w->state == ASSAY_WORKER_CHECKING_HEALTH) return take_health_message(w, message, error);
    return take_task_message(w, message, error);
}

static assay_timed_call call_in_hand(const assay_worker *w) {
    const assay_worker_status *status = w->process.status;
    return (assay_timed_call){&w->task.job.problem, status->variant.name, status->progress.call};
}

/* Seconds that the process may take over what it is doing; INFINITY for no limit. */
static double time_limit(const assay_worker *w) {
    const double timeout = w->task.job.timeout != 0 ? w->task.job.timeout : w->setup->timeout;
    if (timeout == 0) return INFINITY;
    if (w->state == ASSAY_WORKER_STARTING) return fmax(timeout, ASSAY_START_SECONDS);
    const assay_problem *problem = NULL;
    if (w->state == ASSAY_WORKER_ON_TASK) problem = &w->task.job.problem;
    else if (w->health.stage == ASSAY_KNOWN_GOOD_CASE) problem = &w->history->known_good.problem;
    /* Mapping gigabytes is Assay's own wish, and a short timeout is meant for kernels. */
    if (w->process.status->progress.call == ASSAY_IN_MEMORY) return fmax(timeout, assay_full_time_limit(problem));
    if (timeout > 0) return timeout;
    if (w->state != ASSAY_WORKER_ON_TASK) return assay_full_time_limit(problem);
    return assay_time_limit(w->calls, call_in_hand(w));
}

/* Seconds for which the process has been starting, or inside one call to the backend. */
static double time_taken(const assay_worker *w, int64_t woke) {
    if (w->state == ASSAY_WORKER_WAITING) return 0;
    const int64_t since = w->state == ASSAY_WORKER_STARTING ? w->process.started : w->process.status->progress.entered;
    if (since == 0) return 0;
    /* Time for which the whole run was suspended is no kernel's. */
    return fmin(assay_seconds_since(since), assay_seconds_since(woke));
}

/* The supervisor looks at a call many times a second, so a slow one was last seen just before it returned. */
static void watch_call(assay_worker *w, int64_t woke) {
    if (w->state != ASSAY_WORKER_ON_TASK) return;
    const int64_t entered = w->process.status->progress.entered;
    if (w->watched.entered != 0 && w->watched.entered != entered) {
        const assay_timed_call returned = {.problem = &w->task.job.problem, .call = w->watched.call};
        assay_note_returned_call(w->calls, returned, w->watched.seconds);
    }
    w->watched.entered = entered;
    w->watched.call = w->process.status->progress.call;
    w->watched.seconds = time_taken(w, woke);
}

static assay_status take_lateness(assay_worker *w, double seconds, assay_error *error) {
    assay_death death = {.kind = ASSAY_TIMED_OUT};
    ASSAY_WRITE(death.how, "no answer after %.1f s", seconds);
    const int signal = assay_process_suspending_signal(&w->process);
    if (signal) {
        death.kind = ASSAY_KILLED_FROM_OUTSIDE;
        ASSAY_WRITE(death.how, "was suspended by signal %d (%s)", signal, strsignal(signal));
    } else if (w->state == ASSAY_WORKER_ON_TASK && seconds > assay_full_time_limit(&w->task.job.problem)) {
        assay_note_hung_call(w->calls, call_in_hand(w));
    }
    if (w->takes_turns) return ASSAY_FAIL(error, ASSAY_FAILED, "the other workers may have held it up");
    return take_death(w, &death, error);
}

static assay_status take_ending(assay_worker *w, assay_error *error) {
    const assay_fatal_signal announced = w->process.announced;
    assay_ending ending = {.signal = announced.number, .is_from_outside = announced.is_from_outside};
    if (!announced.number) ending = assay_process_stop(&w->process, EXIT_SECONDS);
    assay_death death = {.kind = ending.is_from_outside ? ASSAY_KILLED_FROM_OUTSIDE : ASSAY_CRASHED,
                         .signal = ending.signal};
    if (ending.signal) ASSAY_WRITE(death.how, "died of signal %d (%s)", ending.signal, strsignal(ending.signal));
    else ASSAY_WRITE(death.how, "exited with code %d", ending.code);
    return take_death(w, &death, error);
}

assay_status assay_worker_attend(assay_worker *w, bool is_readable, int64_t woke, assay_error *error) {
    if (w->state == ASSAY_WORKER_ABSENT) return ASSAY_OK;
    watch_call(w, woke);
    /* A child of the process may keep the socket open after it has died. */
    if (is_readable || assay_process_has_ended(&w->process)) {
        assay_message message;
        if (assay_process_receive(&w->process, &message)) return assay_worker_take_message(w, &message, error);
        return take_ending(w, error);
    }
    const double seconds = time_taken(w, woke);
    return seconds > time_limit(w) ? take_lateness(w, seconds, error) : ASSAY_OK;
}

bool assay_worker_has_findings(const assay_worker *w) {
    return w->task.state == ASSAY_TASK_JUDGED && !w->holds_findings;
}

void assay_worker_renew(assay_worker *w) {
    if (w->setup->in_process) return;
    discard_process(w);
    w->spares->are_wanted = true;
}

void assay_worker_start_over(assay_worker *w) {
    discard_process(w);
    w->health = assay_health_check_after_death(w->history);
    w->holds_findings = false;
    w->kills = 0;
    const assay_job job = w->task.job;
    if (w->task.state != ASSAY_TASK_NONE) assay_task_begin(&w->task, &job, w->task.ticket);
}

void assay_worker_close(assay_worker *w, int64_t told) {
    assay_spares_clear(w->spares);
    const double patience = w->state == ASSAY_WORKER_WAITING ? CLOSE_SECONDS - assay_seconds_since(told) : 0;
    assay_process_stop(&w->process, patience);
    assay_process_free(&w->process);
    assay_task_free(&w->task);
}
