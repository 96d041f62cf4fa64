#include "state.h"
#include <assay/clock.h>
#include <assay/text.h>

bool assay_hunt_is_over(const assay_hunt *hunt) { return assay_seconds_since(hunt->started) >= hunt->seconds; }

static assay_suspect suspect_of(const assay_hunt_case *c, const assay_finding *finding, const assay_failure *failure) {
    assay_suspect suspect = {.failing = *c, .failure = *failure};
    ASSAY_WRITE(suspect.variant, "%s", finding->variant.name);
    return suspect;
}

static void note_unjudged(assay_hunt *hunt, const assay_hunt_case *c, const assay_finding *finding) {
    assay_failure reason = {.outcome = ASSAY_UNJUDGED};
    ASSAY_WRITE(reason.cause, "%s", finding->verdict.cause);
    ASSAY_WRITE(reason.detail, "%s", finding->verdict.detail);
    const assay_suspect seen = suspect_of(c, finding, &reason);
    for (int64_t i = 0; i < hunt->known.count; i++)
        if (assay_is_known_by_id(hunt->known.entry[i], &seen)) return;
    if (hunt->unjudged == 0) hunt->first_unjudged = seen;
    hunt->unjudged++;
}

static void note_family(assay_hunt *hunt, const assay_finding *finding) {
    const assay_variant_glob family = assay_family_of(finding->variant.name);
    const assay_outcome outcome = finding->verdict.outcome;
    if (!family.text[0] || outcome == ASSAY_DECLINED) return;
    if (outcome != ASSAY_SKIPPED) json_object_set_new_nocheck(hunt->families, family.text, json_true());
    else if (!json_object_get(hunt->families, family.text))
        json_object_set_new_nocheck(hunt->families, family.text, json_string_nocheck(finding->verdict.detail));
}

int assay_take_finding(assay_hunt *hunt, const assay_hunt_case *c, const assay_finding *finding,
                       assay_suspect suspects[ASSAY_MAX_FAILURES]) {
    note_family(hunt, finding);
    if (finding->verdict.outcome == ASSAY_UNJUDGED) {
        note_unjudged(hunt, c, finding);
        return 0;
    }
    hunt->executions += finding->verdict.executions;
    assay_failure failures[ASSAY_MAX_FAILURES];
    const int count = assay_list_failures(&finding->verdict, failures);
    for (int i = 0; i < count; i++) suspects[i] = suspect_of(c, finding, &failures[i]);
    return count;
}
