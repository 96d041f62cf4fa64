#include "sharing.h"
#include <assay/arithmetic.h>

/* A run of fewer jobs would be over before more processes had started. */
enum { JOBS_BEFORE_SHARING = 8 };
enum { LEAST_JOBS_ALONE = 32 };

/* The further workers begin as spares, so nothing is lost if the device admits no more processes. */
void assay_crew_recruit(assay_crew *crew) {
    assay_worker *first = &crew->worker[0];
    const int wanted = (int)assay_min(first->identity.sharing_processes, ASSAY_MOST_SHARING_WORKERS);
    if (crew->alone || crew->count >= wanted || crew->finished_jobs < JOBS_BEFORE_SHARING) return;
    if (!first->takes_turns) assay_spares_start(first->spares, first->setup, first->number, wanted - 1);
    first->takes_turns = true;
    assay_worker *next = &crew->worker[crew->count];
    *next = (assay_worker){.setup = first->setup,
                           .history = first->history,
                           .calls = first->calls,
                           .spares = first->spares,
                           .number = first->number,
                           .takes_turns = true,
                           .identity = first->identity};
    if (assay_worker_take_spare(next)) crew->count++;
}

static bool has_skipped_work(const assay_verdict *verdict) {
    for (int check = 0; check < ASSAY_CHECKS; check++)
        if (!verdict->checks[check].ran && assay_says_skipped(verdict->checks[check].detail)) return true;
    return verdict->outcome == ASSAY_SKIPPED;
}

bool assay_may_be_crowded_out(const assay_worker *worker) {
    const assay_task *task = &worker->task;
    for (int i = 0; i < task->count && worker->takes_turns; i++)
        if (has_skipped_work(&task->findings[i].verdict)) return true;
    return false;
}

void assay_crew_leave_alone(assay_crew *crew, assay_worker *worker) {
    for (int i = 0; i < crew->count; i++) assay_worker_start_over(&crew->worker[i]);
    worker->spares->are_wanted = false;
    assay_spares_clear(worker->spares);
    worker->takes_turns = false;
    crew->alone = worker;
    crew->jobs_alone = assay_max(2 * crew->jobs_alone, LEAST_JOBS_ALONE);
    crew->jobs_alone = assay_min(crew->jobs_alone, INT32_MAX);
    crew->alone_until = crew->finished_jobs + crew->jobs_alone;
}

void assay_crew_count_job(assay_crew *crew) {
    crew->finished_jobs++;
    if (crew->alone && crew->finished_jobs >= crew->alone_until) assay_crew_reunite(crew);
}

void assay_crew_reunite(assay_crew *crew) {
    crew->alone->takes_turns = true;
    crew->alone = NULL;
}
