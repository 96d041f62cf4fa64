/* Several workers on one device, for a backend that keeps the host busy.
 *
 * They compete for its memory and for the host's cores, so one may make another run out of memory or time. Such a
 * mishap therefore never counts: the others stop, and the worker does its job again alone. */
#ifndef ASSAY_SHARING_H
#define ASSAY_SHARING_H

#include "worker.h"

enum { ASSAY_MOST_SHARING_WORKERS = 1 + ASSAY_MAX_SPARES };

/* Start from {0} with the first two fields set. */
typedef struct {
    assay_worker *worker; /* it has room for ASSAY_MOST_SHARING_WORKERS */
    int count;
    int64_t finished_jobs;
    assay_worker *alone; /* the only one that may work for now, or NULL */
    int64_t jobs_alone;  /* how long that lasts; it doubles each time */
    int64_t alone_until; /* as a count of finished jobs */
} assay_crew;

/* Adds a worker on the first one's device, if the backend asks for more and one is ready. */
void assay_crew_recruit(assay_crew *crew);

/* Whether the worker's findings may owe something to the others. */
bool assay_may_be_crowded_out(const assay_worker *worker);

/* Ends every process, and puts every task back to its start. Only this worker then goes on. */
void assay_crew_leave_alone(assay_crew *crew, assay_worker *worker);

void assay_crew_count_job(assay_crew *crew);

/* Lets every worker go on. */
void assay_crew_reunite(assay_crew *crew);

#endif
