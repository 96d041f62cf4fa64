/* Whether an expectation applies to a run. */
#include "tree.h"
#include <assay/arithmetic.h>
#include <assay/expectations.h>
#include <fnmatch.h>
#include <strings.h>

enum { MOST_EDITS = 2 };

const char *assay_find_fact(assay_facts facts, const char *key) {
    for (int i = 0; i < facts.count; i++)
        if (strcasecmp(facts.fact[i].key, key) == 0) return facts.fact[i].value;
    return NULL;
}

static bool holds(const assay_expected_pair *when, assay_facts facts) {
    const char *value = assay_find_fact(facts, when->key);
    return value && fnmatch(when->value, value, FNM_CASEFOLD) == 0;
}

bool assay_expectation_applies(const assay_expectation *e, assay_facts facts) {
    for (int i = 0; i < e->when_count; i++)
        if (!holds(&e->when[i], facts)) return false;
    return true;
}

bool assay_names_are_close(const char *a, const char *b) { return assay_edit_distance(a, b) <= MOST_EDITS; }

/* These real facts are within two edits of each other. */
static bool is_cuda_library(const char *key) {
    static const char *const libraries[] = {"cuda", "cudnn", "cublas", "cublaslt"};
    for (int i = 0; i < ASSAY_COUNT(libraries); i++)
        if (strcasecmp(key, libraries[i]) == 0) return true;
    return false;
}

static bool names_backend(const assay_expectation *e) {
    for (int i = 0; i < e->when_count; i++)
        if (strcasecmp(e->when[i].key, "backend") == 0) return true;
    return false;
}

/* The run's fact that an absent one was probably meant to be, or NULL. In an entry for any backend, the name of a
 * library is no slip: it selects the backends that use that library. */
static const char *meant_fact(const assay_expectation *e, const char *absent, assay_facts facts) {
    const bool selects_library = is_cuda_library(absent) && !names_backend(e);
    const char *nearest = NULL;
    int least = MOST_EDITS + 1;
    for (int i = 0; i < facts.count; i++) {
        const char *present = facts.fact[i].key;
        const int edits = assay_edit_distance(absent, present);
        if (edits >= least || (selects_library && is_cuda_library(present))) continue;
        least = edits;
        nearest = present;
    }
    return nearest;
}

static assay_status check_entry(const char *path, const assay_expectation *e, assay_facts facts, assay_error *error) {
    const assay_expected_pair *misspelt = NULL;
    for (const assay_expected_pair *when = e->when; when < e->when + e->when_count; when++) {
        if (holds(when, facts)) continue;
        const bool rules_out_entry = assay_find_fact(facts, when->key) || !meant_fact(e, when->key, facts);
        if (rules_out_entry) return ASSAY_OK;
        if (!misspelt) misspelt = when;
    }
    if (!misspelt) return ASSAY_OK;
    const assay_node place = {.file = path, .line = misspelt->line};
    return ASSAY_REFUSE(&place, error, "this run has no fact %.60s, so the entry would not apply; did you mean %.60s?",
                        misspelt->key, meant_fact(e, misspelt->key, facts));
}

assay_status assay_expectations_check_facts(const assay_expectations *e, assay_facts facts, assay_error *error) {
    for (int64_t i = 0; i < e->known_count; i++) ASSAY_TRY(check_entry(e->path, &e->known[i], facts, error));
    for (int64_t i = 0; i < e->required_count; i++) ASSAY_TRY(check_entry(e->path, &e->required[i], facts, error));
    for (int64_t i = 0; i < e->cap_count; i++) ASSAY_TRY(check_entry(e->path, &e->caps[i], facts, error));
    return ASSAY_OK;
}
