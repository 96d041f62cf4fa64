/* One variant on one problem: its plans, and single watched executions of them. */
#ifndef ASSAY_SESSION_H
#define ASSAY_SESSION_H

#include "compare.h"

/* How the last result on one set of data compared. Most variants give the same bytes, and need no comparing. */
typedef struct {
    uint64_t identity; /* of the data */
    uint64_t serial;   /* of the comparison */
    assay_tolerance tolerance;
    bool measured;
    assay_comparison comparison;
} assay_precedent;

struct assay_judge {
    assay_watch watch;
    assay_data_store store;
    assay_precedent precedent[ASSAY_STORED_DATA];
    uint64_t comparisons;
    assay_array first_result; /* for `repeat` */
    assay_progress own_progress;
};

typedef struct {
    assay_problem problem;
    void *plan;
    int64_t workspace;
    enum { ASSAY_UNPREPARED, ASSAY_PREPARED, ASSAY_REFUSED } state;
    bool has_run;
} assay_prepared;

typedef struct {
    assay_judge *judge;
    const assay_variant *variant;
    uint64_t seed;
    assay_prepared own, exact; /* with the case's alpha and beta, and with their stand-ins */
    assay_verdict *verdict;    /* anything but a pass here ends the session */
    assay_placement placement;
    unsigned flushed;
    bool lacks_result; /* the last one was not read back */
} assay_session;

/* False, with the verdict set, if the variant cannot be prepared. End it either way. */
bool assay_session_begin(assay_session *session, assay_judge *judge, const assay_problem *problem,
                         const assay_variant *variant, uint64_t seed, assay_verdict *verdict);
void assay_session_end(assay_session *session);

typedef struct {
    const assay_data *data; /* NULL if the verdict is now set, or if the trial cannot be had */
    assay_comparison comparison;
    uint64_t serial; /* equal only for equal results on equal data */
} assay_execution;

/* Loads a trial's data, runs it, and compares the result. */
assay_execution assay_execute(assay_session *session, const assay_subject *subject, const assay_trial *trial,
                              bool measure);

/* Makes sure that the data's `got` holds the last execution's result. False if the verdict is now set. */
bool assay_fetch_result(assay_session *session);

/* Runs the case's own plan on the watch's buffers as they are, unwatched. */
bool assay_run_again(assay_session *session);

#endif
