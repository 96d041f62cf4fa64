#include "globs.h"
#include <fnmatch.h>

bool assay_globs_list(const char *const *globs, const char *name) {
    for (const char *const *glob = globs; glob && *glob; glob++)
        if (fnmatch(*glob, name, 0) == 0) return true;
    return false;
}

bool assay_globs_admit(const char *const *globs, const char *name) { return !globs || assay_globs_list(globs, name); }

bool assay_admits_failure(const assay_expectation *e, const char *status, const char *check, const char *cause) {
    return assay_globs_admit(e->statuses, status) && assay_globs_admit(e->checks, check) &&
           assay_globs_admit(e->causes, cause);
}

bool assay_admits_unjudged(const assay_expectation *e, const char *status, const char *cause) {
    return assay_globs_list(e->statuses, status) && assay_globs_admit(e->causes, cause);
}
