/* The entries under `known`. */
#include "review.h"
#include <assay/text.h>
#include <stdlib.h>

static void excuse_result(const assay_review *v, const assay_expectation *e, assay_result *r) {
    if (r->standing == ASSAY_NOT_JUDGED && assay_admits_unjudged(e, r->status, r->cause)) {
        r->standing = ASSAY_KNOWN_NOT_JUDGED;
        r->reason = e->reason;
    }
    assay_excuse *x = &v->excuses[r - v->target->result];
    assay_failures failures;
    assay_failures_of(r, &failures);
    for (int i = 0; i < failures.count; i++) {
        if (!assay_admits_failure(e, failures.item[i].status, failures.item[i].name, failures.item[i].cause)) continue;
        x->failures |= UINT32_C(1) << i;
        if (i == 0 && !x->reason) x->reason = e->reason;
    }
}

/* Whether the result shows that the entry no longer fails. A pass does not, if none of the entry's checks ran. */
static bool disproves(const assay_result *r, const assay_expectation *e) {
    if (r->standing != ASSAY_PASSED) return false;
    if (!e->checks) return true;
    for (const char *const *name = e->checks; *name; name++) {
        const assay_check_result *check = assay_find_check(r, *name);
        if (!check || check->standing == ASSAY_PASSED) return true;
    }
    return false;
}

static void remark_on_mended(const assay_review *v, const assay_expectation *e, const char *pattern, int64_t others) {
    char *variants = NULL;
    size_t size;
    FILE *to = open_memstream(&variants, &size);
    if (!to) return;
    for (const char *const *glob = e->variants; glob && *glob; glob++)
        fprintf(to, "%s%s", glob == e->variants ? " on " : ", ", *glob);
    fclose(to);
    char more[48] = "";
    if (others > 0) ASSAY_WRITE(more, ", as do %s more", assay_commas(others).text);
    assay_add_line(v->report, v->target, v->report->remarks, "%s:%d: known failure %s%s now passes%s", v->path, e->line,
                   pattern, variants ? variants : "", more);
    free(variants);
}

void assay_apply_known(const assay_review *v, const assay_expectation *e) {
    int64_t mended = 0;
    const char *first_mended = NULL;
    json_object_clear(v->variants_seen);
    for (const char *const *pattern = e->patterns; *pattern; pattern++) {
        bool some_pass = false, some_do_not = false;
        assay_search s = assay_start_search(v, *pattern);
        for (assay_result *r = assay_next_match(&s); r; r = assay_next_match(&s)) {
            if (!assay_was_tried(r->standing) || !assay_admits_result(v, e, r)) continue;
            some_pass |= disproves(r, e);
            if (r->standing == ASSAY_PASSED) continue;
            some_do_not = true;
            excuse_result(v, e, r);
        }
        if (!some_pass || some_do_not) continue;
        if (!first_mended) first_mended = *pattern;
        mended++;
    }
    if (first_mended) remark_on_mended(v, e, first_mended, mended - 1);
}

bool assay_apply_excuse(assay_result *r, assay_excuse x) {
    assay_failures failures;
    assay_failures_of(r, &failures);
    const assay_check_result *unknown = NULL;
    assay_urgency urgency = ASSAY_PRECISION;
    for (int i = 0; i < failures.count; i++) {
        const bool is_known = x.failures >> i & 1;
        if (is_known) continue;
        if (!unknown || failures.item[i].gravity > unknown->gravity) unknown = &failures.item[i];
        if (assay_urgency_of(&failures.item[i]) < urgency) urgency = assay_urgency_of(&failures.item[i]);
    }
    if (!unknown) {
        r->standing = ASSAY_KNOWN;
        r->reason = x.reason;
        return false;
    }
    r->urgency = urgency;
    assay_lead_with(r, unknown);
    return unknown != failures.item;
}
