/* What a command asks of the supervisor, and what it gets back. */
#ifndef ASSAY_JOB_H
#define ASSAY_JOB_H

#include <assay/judge.h>
#include <limits.h>

/* It has room for a variant's whole name with every character escaped. */
typedef struct {
    char text[2 * sizeof(assay_variant){0}.name];
} assay_variant_glob;

enum { ASSAY_MOST_AVOIDED = 64, ASSAY_MOST_DEAD = 16 };

/* Part of the reason that a job gives for having no verdict, if it avoided a variant. */
#define ASSAY_AVOIDED "its variants are avoided"

typedef struct {
    enum { ASSAY_PREBUILT, ASSAY_FIRST, ASSAY_ALL, ASSAY_INDEX, ASSAY_GLOB } kind;
    bool takes_extras, skips_retuned, never_compiles; /* with ASSAY_PREBUILT, as in a hunt */
    bool
        tries_name_first; /* with ASSAY_GLOB: if the backend can make that variant, its list and origins are not read */
    int64_t index;
    char glob[512];
    assay_variant_glob avoided[ASSAY_MOST_AVOIDED]; /* variants that the hunt knows to fail */
    int avoided_count;
    char dead[ASSAY_MOST_DEAD][sizeof(assay_variant){0}.name]; /* those that have died in `signs` on this problem */
    int dead_count;
} assay_variant_choice;

/* One problem, to be run on the chosen variants. */
typedef struct {
    enum { ASSAY_JUDGE, ASSAY_TIME } purpose;
    assay_problem problem;
    assay_settings settings;
    assay_variant_choice variants;
    double timeout;      /* in place of the pool's, unless 0 */
    bool blames_at_once; /* a death is not confirmed in a fresh worker */
    bool ends_at_a_hang; /* later checks and variants are left out, as each might take a timeout too */
    int most_deaths;     /* unless 0, later variants are left out once so many have died */
    /* If there is a folder, this variant leaves there the tensors with which it fails this check. */
    struct {
        char folder[PATH_MAX];
        char variant[sizeof(assay_variant){0}.name];
        assay_check_id check;
    } keep;
} assay_job;

/* How one variant did. */
typedef struct {
    assay_variant variant;
    char declaration[256];
    assay_verdict verdict;
    double seconds;
    bool dies_only_sometimes; /* it died after the case's other variants, and not again alone in a fresh worker */
} assay_finding;

/* Whether the problem may need memory that other processes hold. */
bool assay_needs_much_memory(const assay_problem *problem);

/* Makes a verdict that no check had a part in. The cause, or else the outcome, is each check's reason. */
void assay_verdict_without_checks(assay_verdict *verdict, assay_outcome outcome, const char *cause, const char *detail);

#endif
