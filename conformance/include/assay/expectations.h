/* Expectation files: failures that are known, and cases that must run. docs/gate.md has the format. */
#ifndef ASSAY_EXPECTATIONS_H
#define ASSAY_EXPECTATIONS_H

#include <assay/backend.h>

/* Patterns are globs. NULL matches anything. */
typedef struct {
    const char *const *patterns, *const *variants, *const *statuses, *const *checks; /* each ends with NULL */
    const char *reason;
    const assay_option *when; /* facts of the environment, and patterns for them */
    int when_count, line;
} assay_expectation;

typedef struct {
    const char *path;
    assay_expectation *known, *required;
    int64_t known_count, required_count;
    struct assay_arena *memory;
} assay_expectations;

/* Free it whatever the status. */
assay_status assay_expectations_load(const char *path, assay_expectations *expectations, assay_error *error);
void assay_expectations_free(assay_expectations *expectations);

#endif
