/* What the supervisor and a worker process say to each other. Both are this same library, so structs go as they are. */
#ifndef ASSAY_PROTOCOL_H
#define ASSAY_PROTOCOL_H

#include "job.h"
#include <limits.h>

/* A worker starts with these open. Its standard output is the supervisor's standard error. */
enum { ASSAY_SOCKET_FD = 3, ASSAY_STATUS_FD = 4, ASSAY_TURNS_FD = 5, ASSAY_FIRST_FREE_FD };

/* A place in the backend's list of variants for one problem. */
typedef struct {
    int candidate;      /* the index that the backend's `variant` entry gets */
    int64_t taken;      /* how many variants before it took the problem */
    bool is_past_first; /* a variant before it took the problem, or might have and was left out */
} assay_position;

typedef struct {
    enum { ASSAY_DO_JOB, ASSAY_RUN_TRIVIAL_CASE } kind;
    assay_job job;
    assay_position start;
    bool takes_turns;      /* other workers use its device */
    bool skips_look_ahead; /* the backend died when it was last asked for the end of its list */
    bool is_retry;         /* the variant at `start` has died before, and `earlier` holds its checks so far */
    assay_check_outcome earlier[ASSAY_CHECKS];
} assay_request;

typedef struct {
    char name[NAME_MAX + 1];
    assay_environment environment;
    int sharing_processes;
} assay_backend_identity;

typedef struct {
    enum {
        ASSAY_READY,   /* the backend is open */
        ASSAY_REFUSES, /* the backend cannot be used, and the run ends */
        ASSAY_FOUND,   /* one variant has its verdict */
        ASSAY_DONE,    /* the request is finished; the finding's detail says why variants declined */
        ASSAY_DYING,   /* the finding's variant lost the device, and the process is ending */
    } kind;
    assay_position next; /* with ASSAY_FOUND: where the job goes on */
    bool is_last;        /* with ASSAY_FOUND: the job wants no further variant */
    union {
        assay_backend_identity ready;
        struct {
            assay_status status;
            assay_error error;
        } refusal;
        assay_finding finding;
    };
} assay_message;

/* Sent in place of a message by a worker that is dying of a fault's signal. */
typedef struct {
    int number;
    bool is_from_outside; /* another process sent it */
} assay_fatal_signal;

/* Shared memory, where a worker says what it is doing. The supervisor reads it to time a call, and after a death. */
typedef struct {
    assay_progress progress;
    enum { ASSAY_BETWEEN_VARIANTS, ASSAY_ON_A_VARIANT, ASSAY_LOOKING_AHEAD } stage;
    assay_position position;
    assay_variant variant;
    char declaration[sizeof(assay_finding){0}.declaration];
} assay_worker_status;

#endif
