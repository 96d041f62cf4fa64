/* The results that an expectation matches. */
#include "review.h"
#include <fnmatch.h>
#include <string.h>

assay_search assay_start_search(const assay_review *v, const char *pattern) {
    const size_t fixed = strcspn(pattern, "*?[\\");
    int64_t low = 0;
    int64_t high = v->case_count;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (strncmp(v->cases[middle].first->id, pattern, fixed) < 0) low = middle + 1;
        else high = middle;
    }
    return (assay_search){.pattern = pattern, .fixed = fixed, .next = v->cases + low, .end = v->cases + v->case_count};
}

assay_result *assay_next_match(assay_search *s) {
    while (s->result == s->end_of_results) {
        if (s->next == s->end || strncmp(s->next->first->id, s->pattern, s->fixed) != 0) return NULL;
        if (fnmatch(s->pattern, s->next->first->id, 0) == 0) {
            s->result = s->next->first;
            s->end_of_results = s->result + s->next->count;
        }
        s->next++;
    }
    assay_result *match = s->result;
    s->result++;
    return match;
}

bool assay_admits_variant(const assay_review *v, const assay_expectation *e, const char *variant) {
    if (!e->variants) return true;
    const json_t *seen = json_object_get(v->variants_seen, variant);
    if (seen) return json_is_true(seen);
    const bool is_listed = assay_globs_list(e->variants, variant);
    json_object_set_new_nocheck(v->variants_seen, variant, json_boolean(is_listed));
    return is_listed;
}

bool assay_admits_result(const assay_review *v, const assay_expectation *e, const assay_result *r) {
    return assay_admits_variant(v, e, r->variant) && assay_expectation_fits(e, r->properties);
}
