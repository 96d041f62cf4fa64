#include "trial.h"
#include <assay/text.h>
#include <math.h>

/* A library loads each kernel at its first use, which takes far longer than a run. So failures are examined in other
 * processes, and the searching ones stay warm. That is not done where a device takes only one process, nor for Python,
 * whose frameworks may claim all of a device's memory. */
static assay_pool *examiner_of(assay_hunt *hunt) {
    if (hunt->examiner) return hunt->examiner;
    assay_error refusal;
    if (assay_is_python(hunt->setup->path) ||
        assay_pool_open_one(hunt->setup, 0, &hunt->examiner, &refusal) != ASSAY_OK) {
        assay_pool_close(hunt->examiner);
        hunt->examiner = hunt->pool;
    }
    return hunt->examiner;
}

/* Wrong values become `imprecise` only in the light of the other checks. */
static unsigned quick_checks(const assay_failure *failure, unsigned selected) {
    if (failure->outcome == ASSAY_IMPRECISE) return selected;
    const unsigned first_failed = failure->checks & -failure->checks;
    return first_failed ? selected & (ASSAY_CHECK_SIGNS | first_failed) : selected;
}

/* No hang is reported on the strength of a quick trial. */
static double quick_timeout(double timeout) { return fmax(timeout / 5, fmin(timeout, 2)); }

/* False if the case makes no problem. */
static bool make_job(const assay_hunt *hunt, const assay_suspect *suspect, const assay_hunt_case *c,
                     assay_trial_options options, assay_job *job) {
    const bool is_close = options.manner == ASSAY_CLOSELY;
    *job = (assay_job){.settings = hunt->settings,
                       .variants.kind = ASSAY_GLOB,
                       .blames_at_once = !is_close,
                       .ends_at_a_hang = true,
                       .most_deaths = 1};
    job->variants.tries_name_first = options.manner < ASSAY_AFRESH;
    job->settings.one_buffer_at_a_time = is_close;
    job->settings.seed += options.seed_offset;
    if (options.manner == ASSAY_QUICKLY) {
        job->settings.checks = quick_checks(&suspect->failure, hunt->settings.checks);
        job->timeout = quick_timeout(hunt->setup->timeout);
    }
    ASSAY_WRITE(job->variants.glob, "%s", assay_glob_of(suspect->variant).text);
    assay_case_spec spec;
    return assay_resolve_case(c, &spec, &job->problem);
}

static bool may_be_a_race(const assay_failure *failure) {
    const assay_outcome outcome = failure->outcome;
    return (outcome == ASSAY_WRONG && !failure->is_special) || outcome == ASSAY_UNSTABLE || outcome == ASSAY_CRASH;
}

/* NULL if there is none. */
static const assay_suspect *find_alike(const assay_suspect *seen, int count, const assay_failure *failure,
                                       bool is_fresh) {
    for (int i = 0; i < count; i++)
        if (assay_are_of_one_kind(&seen[i].failure, failure)) return &seen[i];
    for (int i = 0; i < count && is_fresh && may_be_a_race(failure); i++)
        if (may_be_a_race(&seen[i].failure)) return &seen[i];
    return NULL;
}

static assay_status run_job(assay_hunt *hunt, const assay_job *job, bool is_fresh, const assay_hunt_case *c,
                            assay_suspect *suspect, assay_trial_result *result, assay_error *error) {
    const assay_finding *findings;
    int count;
    ASSAY_TRY(assay_pool_run_one(examiner_of(hunt), job, is_fresh, &findings, &count, error));
    for (const assay_finding *finding = findings; finding < findings + count; finding++) {
        if (finding->verdict.outcome == ASSAY_PASS) *result = ASSAY_PASSES;
        assay_suspect seen[ASSAY_MAX_FAILURES];
        const int failures = assay_take_finding(hunt, c, finding, seen);
        if (failures > 0 && *result == ASSAY_NO_ANSWER) *result = ASSAY_FAILS_OTHERWISE;
        const assay_suspect *alike = find_alike(seen, failures, &suspect->failure, is_fresh);
        if (!alike) continue;
        *suspect = *alike;
        *result = ASSAY_FAILS_ALIKE;
        break;
    }
    return ASSAY_OK;
}

assay_status assay_try_case(assay_hunt *hunt, assay_suspect *suspect, const assay_hunt_case *c,
                            assay_trial_options options, assay_trial_result *result, assay_error *error) {
    *result = ASSAY_NO_ANSWER;
    assay_job job;
    if (!make_job(hunt, suspect, c, options, &job)) return ASSAY_OK;
    const bool is_fresh = options.manner >= ASSAY_AFRESH;
    ASSAY_TRY(run_job(hunt, &job, is_fresh, c, suspect, result, error));
    const assay_variant_glob family = assay_family_of(suspect->variant);
    const bool has_relatives = strcmp(family.text, job.variants.glob) != 0;
    if (*result != ASSAY_NO_ANSWER || is_fresh || !has_relatives) return ASSAY_OK;
    ASSAY_WRITE(job.variants.glob, "%s", family.text);
    return run_job(hunt, &job, false, c, suspect, result, error);
}

assay_status assay_judge_in_full(assay_hunt *hunt, const assay_suspect *suspect, assay_suspect seen[ASSAY_MAX_FAILURES],
                                 int *failures, assay_error *error) {
    *failures = 0;
    assay_job job;
    if (!make_job(hunt, suspect, &suspect->failing, (assay_trial_options){ASSAY_IN_FULL, 0}, &job)) return ASSAY_OK;
    const assay_finding *findings;
    int count;
    ASSAY_TRY(assay_pool_run_one(examiner_of(hunt), &job, false, &findings, &count, error));
    *failures = assay_take_finding(hunt, &suspect->failing, findings, seen);
    return ASSAY_OK;
}
