/* How an entry's globs match names. The gate and the hunt both go by these, so an entry excuses the same in each. */
#ifndef ASSAY_GLOBS_H
#define ASSAY_GLOBS_H

#include <assay/expectations.h>

/* Whether one of the globs matches the name. The list ends in NULL. */
bool assay_globs_list(const char *const *globs, const char *name);

/* A list that was left out admits every name. */
bool assay_globs_admit(const char *const *globs, const char *name);

bool assay_admits_failure(const assay_expectation *e, const char *status, const char *check, const char *cause);

/* An `unjudged` result is known only to an entry that lists that status. */
bool assay_admits_unjudged(const assay_expectation *e, const char *status, const char *cause);

#endif
