/* One of the pool's workers, as the supervisor sees it: a task, and a succession of processes that work on it.
 * A process that follows a death passes a health check before it is given the task. */
#ifndef ASSAY_WORKER_H
#define ASSAY_WORKER_H

#include "health.h"
#include "spares.h"
#include "task.h"
#include "time_limit.h"

typedef enum {
    ASSAY_WORKER_ABSENT,          /* it has no process */
    ASSAY_WORKER_STARTING,        /* its process is opening the backend */
    ASSAY_WORKER_WAITING,         /* for a request */
    ASSAY_WORKER_CHECKING_HEALTH, /* its process is running `health` */
    ASSAY_WORKER_ON_TASK,         /* its process is running `task` */
} assay_worker_state;

/* Start from {0} with the first five fields set. */
typedef struct {
    const assay_pool_setup *setup;
    assay_health_history *history;
    assay_call_history *calls;
    assay_spares *spares;
    int number;
    bool takes_turns; /* other workers use its device */

    assay_worker_state state;
    assay_process process;
    bool process_was_spare;
    assay_health_check health;
    assay_task task;
    bool holds_findings;             /* the task had errors, which count only if the health check passes */
    int kills;                       /* from outside, since the task last got on */
    assay_backend_identity identity; /* as its first process gave it; no name until then */
    struct {
        int64_t entered; /* 0 for none */
        assay_call call;
        double seconds;
    } watched; /* the call that its process was in when the supervisor last looked */
} assay_worker;

/* Gives a worker with no process a warm spare. False if there is none. */
bool assay_worker_take_spare(assay_worker *worker);

/* Does what is due without waiting: gets a process if there is none, and sends a waiting one its next request. */
assay_status assay_worker_advance(assay_worker *worker, assay_error *error);

/* Deals with its process's next message, its death or its lateness. `woke` is when the supervisor last came back from
 * being suspended. An error means that no kernel is to blame. Unless the worker takes turns, there is then no verdict.
 */
assay_status assay_worker_attend(assay_worker *worker, bool is_readable, int64_t woke, assay_error *error);

assay_status assay_worker_take_message(assay_worker *worker, const assay_message *message, assay_error *error);

/* Whether the task's findings are complete, and can be trusted. */
bool assay_worker_has_findings(const assay_worker *worker);

/* Kills the process, so that the next task gets a new one. */
void assay_worker_renew(assay_worker *worker);

/* Kills the process, and forgets what the task has found so far. */
void assay_worker_start_over(assay_worker *worker);

/* Its backend has a few seconds to close, counted from when the process was `told` to end. */
void assay_worker_close(assay_worker *worker, int64_t told);

#endif
