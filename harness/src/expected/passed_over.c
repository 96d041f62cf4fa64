/* Entries that are for another device or version. */
#include "review.h"
#include <assay/text.h>
#include <strings.h>

/* The first condition that the run does not meet. NULL if it meets all, or if the entry is for another backend: one
 * with quite another name, or where the entry names none, one with other facts. */
static const assay_expected_pair *unmet_condition(const assay_expectation *e, assay_facts facts) {
    const assay_expected_pair *unmet = NULL;
    bool names_backend = false;
    bool lacks_fact = false;
    for (const assay_expected_pair *when = e->when; when < e->when + e->when_count; when++) {
        const bool is_met = assay_expectation_applies(&(assay_expectation){.when = when, .when_count = 1}, facts);
        const bool is_backend = strcasecmp(when->key, "backend") == 0;
        if (is_backend && !is_met && !assay_names_are_close(when->value, assay_find_fact(facts, "backend")))
            return NULL;
        names_backend |= is_backend;
        lacks_fact |= !assay_find_fact(facts, when->key);
        if (!is_met && !unmet) unmet = when;
    }
    return lacks_fact && !names_backend ? NULL : unmet;
}

/* Whether the entry would excuse a failure that stands, or, as a `require` or a `cap`, would cover any result. */
static bool would_matter(const assay_review *v, const assay_expectation *e, bool is_known) {
    json_object_clear(v->variants_seen);
    for (const char *const *pattern = e->patterns; *pattern; pattern++) {
        assay_search s = assay_start_search(v, *pattern);
        for (const assay_result *r = assay_next_match(&s); r; r = assay_next_match(&s)) {
            if (!assay_admits_result(v, e, r)) continue;
            if (!is_known) return true;
            if (r->standing == ASSAY_NOT_JUDGED && assay_admits_unjudged(e, r->status, r->cause)) return true;
            if (r->standing == ASSAY_FAILED_CHECK && assay_admits_failure(e, r->status, r->check, r->cause))
                return true;
        }
    }
    return false;
}

/* The entries of one kind in one file. */
typedef struct {
    const assay_expectation *first;
    int64_t count;
    const char *name;
    bool are_known;
} entry_list;

static void remark_on_list(const assay_review *v, entry_list entries, assay_facts facts) {
    const assay_expectation *first = NULL;
    int64_t others = 0;
    for (int64_t i = 0; i < entries.count; i++) {
        const assay_expectation *e = &entries.first[i];
        if (!unmet_condition(e, facts) || !would_matter(v, e, entries.are_known)) continue;
        if (first) others++;
        else first = e;
    }
    const assay_expected_pair *unmet = first ? unmet_condition(first, facts) : NULL;
    if (!unmet) return;
    char more[48] = "";
    if (others > 0) ASSAY_WRITE(more, ", like %s more", assay_commas(others).text);
    const char *own = assay_find_fact(facts, unmet->key);
    assay_add_line(v->report, v->target, v->report->remarks,
                   "%s:%d: this %s matches results but was passed over%s: it is for %s %s, and this run has %s",
                   v->path, first->line, entries.name, more, unmet->key, unmet->value, own ? own : "no such fact");
}

void assay_remark_on_passed_over(assay_review *v, const assay_expectations *e, assay_facts facts) {
    v->path = e->path;
    remark_on_list(v, (entry_list){e->known, e->known_count, "known failure", true}, facts);
    remark_on_list(v, (entry_list){e->required, e->required_count, "requirement", false}, facts);
    remark_on_list(v, (entry_list){e->caps, e->cap_count, "cap", false}, facts);
}
