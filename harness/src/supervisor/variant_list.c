#include "variant_list.h"
#include <assay/text.h>
#include <fnmatch.h>

enum { USUAL_VARIANTS = 256, MAX_VARIANTS = 1 << 16, MAX_NAMESAKES = 64 };

static bool is_avoided(const assay_variant_choice *choice, const char *name) {
    for (int i = 0; i < choice->avoided_count; i++)
        if (fnmatch(choice->avoided[i].text, name, 0) == 0) return true;
    return false;
}

void assay_note_dead_variant(assay_variant_choice *choice, const assay_variant *variant) {
    if (choice->kind != ASSAY_PREBUILT || variant->is_retuned || choice->dead_count == ASSAY_MOST_DEAD) return;
    ASSAY_WRITE(choice->dead[choice->dead_count], "%s", variant->name);
    choice->dead_count++;
}

/* Other knobs follow the kernel's name, after a hyphen. */
static bool retunes_the_dead(const assay_variant_choice *choice, const assay_variant *variant) {
    for (int i = 0; i < choice->dead_count && variant->is_retuned; i++) {
        const size_t length = strlen(choice->dead[i]);
        if (strncmp(variant->name, choice->dead[i], length) == 0 && variant->name[length] == '-') return true;
    }
    return false;
}

static bool is_named_exactly(const assay_variant_choice *choice, const assay_variant *variant) {
    return choice->kind == ASSAY_GLOB && strcmp(choice->glob, variant->name) == 0;
}

const char *assay_reason_to_pass_over(const assay_variant_choice *choice, const assay_variant *variant) {
    const bool is_first_choice = variant->origin == ASSAY_FIRST_CHOICE;
    if (choice->skips_retuned && variant->is_retuned && !is_first_choice) return ASSAY_AVOIDED;
    if (retunes_the_dead(choice, variant) && !is_first_choice) return "its kernel died with other knobs";
    if (choice->kind == ASSAY_PREBUILT && variant->compiles && (choice->never_compiles || !is_first_choice))
        return "no prebuilt variant takes it; --variants all also tries those that compile at run time";
    if (choice->kind == ASSAY_GLOB && !is_named_exactly(choice, variant) &&
        fnmatch(choice->glob, variant->name, 0) != 0)
        return "no variant that takes it has a name that --variants matches";
    return is_avoided(choice, variant->name) ? ASSAY_AVOIDED : NULL;
}

bool assay_is_past_chosen(const assay_variant_choice *choice, const assay_variant *variant) {
    return variant->is_extra && choice->kind == ASSAY_PREBUILT && !choice->takes_extras;
}

/* Knobs change how the work is divided, and `signs` shows a lost term and a stray write. */
unsigned assay_checks_for(const assay_variant_choice *choice, const assay_variant *variant, unsigned selected) {
    const bool is_brief = choice->kind == ASSAY_PREBUILT && variant->is_retuned &&
                          variant->origin != ASSAY_FIRST_CHOICE && selected & ASSAY_CHECK_SIGNS;
    return is_brief ? ASSAY_CHECK_SIGNS : selected;
}

bool assay_chooses_one(const assay_variant_choice *choice) {
    return choice->kind == ASSAY_FIRST || choice->kind == ASSAY_INDEX;
}

bool assay_is_last_chosen(const assay_variant_choice *choice, const assay_variant *variant) {
    return assay_chooses_one(choice) || is_named_exactly(choice, variant);
}

bool assay_list_may_be_endless(int candidate, const assay_variant *previous, const assay_variant *variant) {
    return candidate >= USUAL_VARIANTS || strcmp(previous->name, variant->name) == 0 ||
           memcmp(previous->id, variant->id, sizeof variant->id) == 0;
}

assay_status assay_check_list_ends(assay_judge *judge, const assay_job *job, int candidate, assay_error *error) {
    static const char rule[] = "past its last variant, the `variant` entry must return ASSAY_UNSUPPORTED";
    assay_variant first = {0};
    int namesakes = 0;
    for (int index = candidate; index <= MAX_VARIANTS; index++) {
        assay_variant variant;
        if (assay_judge_candidate(judge, &job->problem, index, &variant, error) != ASSAY_OK) return ASSAY_OK;
        if (assay_is_past_chosen(&job->variants, &variant)) return ASSAY_OK;
        if (index == candidate) first = variant;
        if (strcmp(variant.name, first.name) == 0) namesakes++;
        if (namesakes == MAX_NAMESAKES)
            return ASSAY_FAIL(error, ASSAY_FAILED, "the backend lists the variant %s again and again for one case; %s",
                              first.name, rule);
    }
    return ASSAY_FAIL(error, ASSAY_FAILED, "the backend lists more than %s variants for one case; %s",
                      assay_commas(MAX_VARIANTS).text, rule);
}
