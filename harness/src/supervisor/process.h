/* Starting, reading and ending one worker process. */
#ifndef ASSAY_PROCESS_H
#define ASSAY_PROCESS_H

#include "protocol.h"
#include <sys/types.h>

enum { ASSAY_MAX_WORKERS = 256, ASSAY_START_SECONDS = 180 };

typedef struct {
    const char *path; /* of a plugin, or of a Python file */
    const assay_option *options;
    int option_count;
    int workers;
    double timeout; /* seconds for one call into the backend; 0 for none, and negative to let each case's size set it */
    bool in_process;
    bool may_share; /* the one worker may be joined by others on its device, if the backend asks for that */
    int turns_file; /* set by the pool: the file that those lock */
} assay_pool_setup;

typedef struct {
    pid_t pid; /* 0 if not running */
    int socket;
    assay_worker_status *status; /* it outlasts the process, until `assay_process_free` */
    int64_t started;
    assay_fatal_signal announced; /* the signal that it has said it is dying of, or number 0 */
} assay_process;

typedef struct {
    int signal;           /* or 0 if it exited */
    int code;             /* if it exited */
    bool is_from_outside; /* the signal is no fault of its code: a user, a scheduler or the OOM killer sent it */
} assay_ending;

bool assay_is_python(const char *path);
assay_status assay_process_start(assay_process *process, const assay_pool_setup *setup, int number, assay_error *error);

/* A failure to send shows later, as the process's death. */
void assay_process_send(const assay_process *process, const assay_request *request);

/* Takes its next message, if it has sent one. Never waits. */
bool assay_process_receive(assay_process *process, assay_message *message);

bool assay_process_has_ended(const assay_process *process);

/* The signal that has suspended it, such as SIGSTOP, or 0. */
int assay_process_suspending_signal(const assay_process *process);

/* Kills it and whatever it started. The caller reaps the returned process. */
pid_t assay_process_kill(assay_process *process);

/* Gives it `patience` seconds to end, then kills it and whatever it started. */
assay_ending assay_process_stop(assay_process *process, double patience);
void assay_process_free(assay_process *process);

#endif
