/* What makes a worker's restart cheap: spare processes that have opened the backend already, and not waiting for the
 * killed ones to end. */
#ifndef ASSAY_SPARES_H
#define ASSAY_SPARES_H

#include "process.h"

enum { ASSAY_MAX_SPARES = 3, ASSAY_MAX_DYING = 8 };

typedef struct {
    assay_process process;
    bool is_warm; /* it has opened the backend and run a trivial case */
} assay_spare;

/* Those of one worker, and of any that share its device. Start from {0}. */
typedef struct {
    assay_spare spare[ASSAY_MAX_SPARES];
    pid_t dying[ASSAY_MAX_DYING]; /* killed, and perhaps still giving back their device */
    int next_dying;
    bool are_wanted; /* set once restarts are likely; until then none is replaced */
    bool has_failed; /* a device may admit one process at a time, so a spare that fails ends spares, and nothing else */
} assay_spares;

/* Starts spares for worker `number` until there are `count`, which is at most ASSAY_MAX_SPARES. */
void assay_spares_start(assay_spares *spares, const assay_pool_setup *setup, int number, int count);

/* Starts the spares that worker `number` lacks, if they are wanted. */
void assay_spares_fill(assay_spares *spares, const assay_pool_setup *setup, int number);

/* Moves a warm spare into `process`, if there is one. Never waits. */
bool assay_spares_take(assay_spares *spares, assay_process *process);
bool assay_spares_are_coming(const assay_spares *spares);

/* Kills a process without waiting for it. */
void assay_spares_discard(assay_spares *spares, assay_process *process);
void assay_spares_await_dying(assay_spares *spares);

/* Kills the spares, and waits until they and all discarded processes have ended. */
void assay_spares_clear(assay_spares *spares);

#endif
