/* The supervisor: it gives jobs to workers, outlives their crashes and hangs, and decides whom to blame.
 *
 * The pool has workers (worker.h). Each carries a task (task.h) through one process after another (process.h,
 * spares.h), and checks the device's health after a death (health.h). Inside a process, serve.h runs the backend.
 * Several workers may take turns at one device (sharing.h). */
#ifndef ASSAY_POOL_H
#define ASSAY_POOL_H

#include "process.h"

typedef struct {
    /* Fills in a worker's next job and a ticket for it; false if there is none. */
    bool (*next)(void *context, int worker, assay_job *job, int64_t *ticket);
    /* Takes all the findings of a job: at least one. An error stops the pool. */
    assay_status (*finish)(void *context, int64_t ticket, const assay_finding *findings, int count, assay_error *error);
    void *context;
} assay_client;

typedef struct assay_pool assay_pool;

/* Starts the workers, and waits for them to open the backend. Close the pool whatever the status. */
assay_status assay_pool_open(const assay_pool_setup *setup, assay_pool **opened, assay_error *error);
/* The same for a pool of one worker. The backend gets this number for it, and may choose a device by that. */
assay_status assay_pool_open_one(const assay_pool_setup *setup, int number, assay_pool **opened, assay_error *error);
void assay_pool_close(assay_pool *pool);

/* The number that the backend gets for the worker. Workers that share a device have the same one. */
int assay_pool_number_of(const assay_pool *pool, int worker);
const char *assay_pool_backend(const assay_pool *pool);
/* Where the workers' devices differ, a fact has each of its values, joined by " + ". */
const assay_environment *assay_pool_environment(const assay_pool *pool);
/* The worker's device if the workers' devices differ, and otherwise "". */
const char *assay_pool_unlike_device(const assay_pool *pool, int worker);

/* Runs until the client has no more jobs. ASSAY_FAILED means that no kernel is to blame, and there is no verdict.
 * A noted signal ends it so too, and the jobs in hand are dropped. */
assay_status assay_pool_run(assay_pool *pool, assay_client client, assay_error *error);

/* One job. `findings` lasts until the pool is next used. With `fresh`, a new process runs it. */
assay_status assay_pool_run_one(assay_pool *pool, const assay_job *job, bool fresh, const assay_finding **findings,
                                int *count, assay_error *error);

#endif
