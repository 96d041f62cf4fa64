#include "task.h"
#include "variant_list.h"
#include <assay/text.h>
#include <stdlib.h>

void assay_task_begin(assay_task *task, const assay_job *job, int64_t ticket) {
    task->state = ASSAY_TASK_JUDGING;
    task->job = *job;
    task->ticket = ticket;
    task->next = (assay_position){0};
    task->has_last_finding = false;
    task->skips_look_ahead = false;
    task->count = 0;
    task->dead_variants = 0;
}

void assay_task_free(assay_task *task) { free(task->findings); }

void assay_task_request(const assay_task *task, assay_request *request) {
    *request = (assay_request){.kind = ASSAY_DO_JOB,
                               .job = task->job,
                               .start = task->next,
                               .skips_look_ahead = task->skips_look_ahead,
                               .is_retry = task->state == ASSAY_TASK_RETRYING};
    if (request->is_retry) memcpy(request->earlier, task->deaths.finding.verdict.checks, sizeof request->earlier);
}

static assay_status add_finding(assay_task *task, const assay_finding *finding, assay_error *error) {
    if (task->count == task->capacity) {
        const int capacity = 2 * task->capacity + 16;
        assay_finding *grown = realloc(task->findings, (size_t)capacity * sizeof *grown);
        if (!grown) return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of memory");
        task->findings = grown;
        task->capacity = capacity;
    }
    task->findings[task->count] = *finding;
    task->count++;
    return ASSAY_OK;
}

static assay_status end_retry(assay_task *task, const assay_finding *survivor, assay_error *error) {
    assay_finding finding;
    assay_deaths_conclude(&task->deaths, &task->job, survivor, &finding);
    task->state = ASSAY_TASK_JUDGING;
    return add_finding(task, &finding, error);
}

/* A process that has got to another candidate, with no finding for the retried one, was declined by it this time. */
static assay_status end_retry_if_passed(assay_task *task, int candidate, assay_error *error) {
    if (task->state != ASSAY_TASK_RETRYING || candidate == task->next.candidate) return ASSAY_OK;
    return end_retry(task, NULL, error);
}

static assay_status take_finding(assay_task *task, const assay_message *message, assay_error *error) {
    ASSAY_TRY(end_retry_if_passed(task, message->next.candidate - 1, error));
    task->next = message->next;
    task->has_last_finding = message->is_last;
    if (task->state == ASSAY_TASK_RETRYING) return end_retry(task, &message->finding, error);
    return add_finding(task, &message->finding, error);
}

static assay_status take_end(assay_task *task, const char *why_declined, assay_error *error) {
    if (task->state == ASSAY_TASK_RETRYING) ASSAY_TRY(end_retry(task, NULL, error));
    task->state = ASSAY_TASK_JUDGED;
    if (task->count > 0) return ASSAY_OK;
    assay_finding declined = {0};
    assay_verdict_without_checks(&declined.verdict, ASSAY_DECLINED, "", why_declined);
    return add_finding(task, &declined, error);
}

assay_status assay_task_take_message(assay_task *task, const assay_message *message, assay_error *error) {
    if (message->kind == ASSAY_FOUND) return take_finding(task, message, error);
    return take_end(task, message->finding.verdict.detail, error);
}

/* Moves past the variant that a process died on, now that it has its finding. */
static void leave_variant(assay_task *task, const assay_death *death) {
    const assay_worker_status *status = &death->status;
    task->next = (assay_position){status->position.candidate + 1, status->position.taken + 1, .is_past_first = true};
    const bool cannot_list = status->progress.call == ASSAY_IN_VARIANT;
    const bool ends_at_hang = death->kind == ASSAY_TIMED_OUT && task->job.ends_at_a_hang;
    if (task->deaths.finding.verdict.checks[ASSAY_SIGNS].died)
        assay_note_dead_variant(&task->job.variants, &status->variant);
    task->dead_variants++;
    const bool has_most_deaths = task->dead_variants == task->job.most_deaths;
    if (cannot_list || ends_at_hang || has_most_deaths || assay_is_last_chosen(&task->job.variants, &status->variant))
        task->state = ASSAY_TASK_JUDGED;
}

assay_status assay_task_take_death(assay_task *task, const assay_death *death, assay_error *error) {
    const assay_worker_status *status = &death->status;
    /* The variant in hand is not to blame. The job will meet this death again at its proper place in the list. */
    if (status->stage == ASSAY_LOOKING_AHEAD) {
        task->skips_look_ahead = true;
        return ASSAY_OK;
    }
    ASSAY_TRY(end_retry_if_passed(task, status->position.candidate, error));
    if (task->state != ASSAY_TASK_RETRYING) task->deaths = (assay_deaths){0};
    task->state = ASSAY_TASK_RETRYING;
    task->next = status->position;
    if (assay_deaths_add(&task->deaths, &task->job, death)) return ASSAY_OK;
    ASSAY_TRY(end_retry(task, NULL, error));
    leave_variant(task, death);
    return ASSAY_OK;
}

assay_status assay_task_take_kill(assay_task *task, const assay_death *death, bool gives_up, assay_error *error) {
    if (task->has_last_finding) task->state = ASSAY_TASK_JUDGED;
    if (!gives_up || task->has_last_finding) return ASSAY_OK;

    const assay_worker_status *status = &death->status;
    ASSAY_TRY(end_retry_if_passed(task, status->position.candidate, error));
    assay_finding skipped = {.variant = status->variant};
    memcpy(skipped.declaration, status->declaration, sizeof skipped.declaration);
    char detail[sizeof skipped.verdict.detail];
    ASSAY_WRITE(detail, "one worker after another was killed from outside, perhaps for lack of memory; the last %s",
                death->how);
    assay_verdict_without_checks(&skipped.verdict, ASSAY_SKIPPED, "its workers were killed", detail);
    if (task->state == ASSAY_TASK_RETRYING) ASSAY_TRY(end_retry(task, &skipped, error));
    else ASSAY_TRY(add_finding(task, &skipped, error));
    leave_variant(task, death);
    return ASSAY_OK;
}

bool assay_task_has_errors(const assay_task *task) {
    for (int i = 0; i < task->count; i++)
        if (task->findings[i].verdict.outcome == ASSAY_ERROR) return true;
    return false;
}

void assay_task_excuse_later_errors(assay_task *task) {
    const assay_finding *first = NULL;
    for (assay_finding *finding = task->findings; finding < task->findings + task->count; finding++) {
        if (finding->verdict.outcome != ASSAY_ERROR) continue;
        if (!first) {
            first = finding;
            continue;
        }
        char detail[sizeof finding->verdict.detail];
        ASSAY_WRITE(detail, "after the error of %s, its worker failed even a case that had passed",
                    first->variant.name);
        assay_verdict_without_checks(&finding->verdict, ASSAY_SKIPPED, "its worker was unusable", detail);
    }
}
