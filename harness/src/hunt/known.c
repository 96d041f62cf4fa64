#include "known.h"
#include "../expected/globs.h"
#include "../selection.h"
#include "traits.h"
#include <stdlib.h>

static const double largest_example = 2e8; /* in flops */

assay_status assay_known_load(assay_known *known, const assay_arguments *arguments, assay_error *error) {
    if (arguments->expects.count == 0 && arguments->operand_count > 0)
        return ASSAY_FAIL(error, ASSAY_INVALID, "%s: a hunt draws its own cases, and reads files only for --expect",
                          assay_shorten(arguments->operands[0]).text);
    if (arguments->expects.count == 0) return ASSAY_OK;
    ASSAY_TRY(assay_rules_load(&arguments->expects, &known->rules, error));
    const assay_arguments all = {.operands = arguments->operands, .operand_count = arguments->operand_count};
    return assay_load_selection(&all, &known->cases, error);
}

void assay_known_free(assay_known *known) {
    free((void *)known->entry);
    assay_table_free(&known->cases);
    assay_rules_free(&known->rules);
}

static assay_status select_from(assay_known *known, const assay_expectations *file, assay_facts facts,
                                assay_error *error) {
    ASSAY_TRY(assay_expectations_check_facts(file, facts, error));
    const size_t room = (size_t)(known->count + file->known_count + 1);
    const assay_expectation **grown =
        (const assay_expectation **)realloc((void *)known->entry, room * sizeof(const assay_expectation *));
    if (!grown) return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of memory");
    known->entry = grown;
    for (const assay_expectation *entry = file->known; entry < file->known + file->known_count; entry++)
        if (assay_expectation_applies(entry, facts)) known->entry[known->count++] = entry;
    return ASSAY_OK;
}

assay_status assay_known_select(assay_known *known, const assay_pool *pool, assay_error *error) {
    const assay_environment *environment = assay_pool_environment(pool);
    assay_option facts[ASSAY_MAX_FACTS + 1];
    for (int i = 0; i < environment->count; i++)
        facts[i] = (assay_option){environment->fact[i].key, environment->fact[i].value};
    facts[environment->count] = (assay_option){"backend", assay_pool_backend(pool)};
    for (int i = 0; i < known->rules.files; i++)
        ASSAY_TRY(
            select_from(known, &known->rules.file[i].entries, (assay_facts){facts, environment->count + 1}, error));
    return ASSAY_OK;
}

static bool has_properties(const assay_expectation *entry, const assay_hunt_case *c) {
    if (!entry->has && !entry->lacks) return true;
    assay_case_spec spec;
    assay_problem problem;
    return assay_resolve_case(c, &spec, &problem) && assay_expectation_fits(entry, assay_properties_of(&problem).text);
}

bool assay_entry_admits(const assay_expectation *entry, const assay_suspect *seen) {
    const assay_failure *failure = &seen->failure;
    const char *status = assay_outcome_name(failure->outcome);
    if (!assay_globs_admit(entry->variants, seen->variant) || !has_properties(entry, &seen->failing)) return false;
    if (failure->outcome == ASSAY_UNJUDGED) return assay_admits_unjudged(entry, status, failure->cause);
    if (!assay_admits_failure(entry, status, failure->check, failure->cause)) return false;
    for (int check = 0; check < ASSAY_CHECKS; check++) {
        const bool has_failed = failure->checks >> check & 1;
        if (!has_failed) continue;
        if (!assay_admits_failure(entry, status, assay_check_name(check), failure->cause_in[check])) return false;
    }
    return true;
}

static bool matches_id(const assay_expectation *entry, const assay_hunt_case *c) {
    char *text = NULL;
    size_t size;
    FILE *to = open_memstream(&text, &size);
    if (!to) return false;
    fputs("{name: fault, ", to);
    const bool is_written = assay_write_hunt_case(c, to);
    fputc('}', to);
    assay_table table = {0};
    assay_error error;
    const bool is_read =
        fclose(to) == 0 && is_written && assay_table_parse_case(&table, "hunt", text, &error) == ASSAY_OK;
    const bool matches = is_read && assay_globs_list(entry->patterns, table.cases[0].id);
    assay_table_free(&table);
    free(text);
    return matches;
}

bool assay_is_known_by_id(const assay_expectation *entry, const assay_suspect *seen) {
    return assay_entry_admits(entry, seen) && matches_id(entry, &seen->failing);
}

/* A variant is likelier to take the same dtype, and then the same traits. Of equals, the smaller is nearer. */
static double distance_between(const assay_hunt_case *a, const assay_hunt_case *b, double flops) {
    const bool has_other_dtype = assay_spec_dtype(&a->spec, ASSAY_X) != assay_spec_dtype(&b->spec, ASSAY_X);
    const int other_traits = __builtin_popcountll(assay_traits_of(a) ^ assay_traits_of(b));
    return (has_other_dtype ? 64 : 0) + other_traits + flops / largest_example;
}

int assay_list_examples(const assay_known *known, const assay_expectation *entry, const assay_hunt_case *like,
                        uint64_t needs, assay_hunt_case examples[ASSAY_MOST_EXAMPLES]) {
    double distance[ASSAY_MOST_EXAMPLES];
    int count = 0;
    for (const assay_case *c = known->cases.cases; c < known->cases.cases + known->cases.count; c++) {
        if (c->flops > largest_example || !assay_globs_list(entry->patterns, c->id)) continue;
        const assay_case_spec spec = assay_spec_of(c);
        assay_hunt_case example;
        if (spec.op != like->spec.op || spec.direction != like->spec.direction) continue;
        if (!assay_adopt_case(&spec, &example) || (needs & ~assay_traits_of(&example))) continue;

        const double own = distance_between(&example, like, c->flops);
        if (count == ASSAY_MOST_EXAMPLES && own >= distance[count - 1]) continue;
        if (count < ASSAY_MOST_EXAMPLES) count++;
        int place = count - 1;
        for (; place > 0 && distance[place - 1] > own; place--) {
            distance[place] = distance[place - 1];
            examples[place] = examples[place - 1];
        }
        distance[place] = own;
        examples[place] = example;
    }
    return count;
}
