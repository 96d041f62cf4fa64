/* A hunt in progress. */
#ifndef ASSAY_HUNT_STATE_H
#define ASSAY_HUNT_STATE_H

#include "../paths.h"
#include "../supervisor/pool.h"
#include "draw.h"
#include "faults.h"

typedef struct {
    const assay_pool_setup *setup;
    assay_pool *pool;
    assay_pool *examiner; /* for all but the search; NULL until it is needed */
    assay_settings settings;
    assay_variant_choice variants;
    assay_hunt_limits limits;
    assay_known known;
    assay_path folder; /* each change to a fault rewrites its file there */
    double seconds;    /* that it may take */
    int64_t started;

    assay_faults found;
    int64_t problems, declined;
    char why_declined[sizeof(assay_verdict){0}.detail]; /* for the last of those */
    int64_t executions;                                 /* that a check has judged */
    double seconds_searching;
    int64_t unjudged; /* verdicts that were neither a pass nor a failure, and are not known */
    assay_suspect first_unjudged;
    json_t *families; /* of variants: true for one that has had a verdict, or else why it was skipped */
} assay_hunt;

bool assay_hunt_is_over(const assay_hunt *hunt);

/* Adds a finding to the counts. Lists its failures as suspects, and returns their number. */
int assay_take_finding(assay_hunt *hunt, const assay_hunt_case *c, const assay_finding *finding,
                       assay_suspect suspects[ASSAY_MAX_FAILURES]);

#endif
