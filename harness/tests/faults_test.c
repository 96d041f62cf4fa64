/* Which of a hunt's findings are one symptom, and which are one fault. */
#include "../src/hunt/faults.h"
#include "shell.h"
#include "testkit.h"
#include <assay/text.h>

typedef struct {
    const char *direction, *variant;
    assay_outcome outcome;
    const char *check, *cause;
    bool needs_beta;
} sighting;

static assay_faults all;

static void start(const char *scratch) {
    assay_enter_scratch(scratch);
    memset(&all, 0, sizeof all);
    ASSAY_WRITE(all.folder.text, ".");
}

/* The number of the fault that takes it as a new symptom, or 0 if a known symptom does. */
static int add(sighting seen) {
    assay_symptom s = {.smallest.draft = assay_new_draft("matmul")};
    assay_draft *d = &s.smallest.draft;
    d->direction = seen.direction;
    d->beta = 2;
    for (int i = 0; i < 2; i++) d->rank[i] = d->length[i][0] = d->length[i][1] = 2;
    for (int i = 0; assay_trait_at(i); i++)
        s.needs |= (uint64_t)(seen.needs_beta && strstr(assay_trait_at(i)->text, "beta")) << i;
    ASSAY_WRITE(s.smallest.finding.variant.name, "%s", seen.variant);
    s.smallest.finding.verdict.outcome = seen.outcome;
    ASSAY_WRITE(s.smallest.finding.verdict.check, "%s", seen.check);
    ASSAY_WRITE(s.smallest.finding.verdict.cause, "%s", seen.cause);
    const int before = all.symptoms;
    EXPECT_EQ(assay_add_symptom(&all, &s, NULL), ASSAY_OK);
    return all.symptoms > before ? all.symptom[before].fault : 0;
}

TEST(faults, one_loss_in_several_directions_is_one_fault_with_a_case_for_each) {
    start(__func__);
    EXPECT_EQ(add((sighting){"forward", "engine0", ASSAY_IMPRECISE, "full", "keeps 11 bits", false}), 1);
    EXPECT_EQ(add((sighting){"forward", "engine1", ASSAY_IMPRECISE, "full", "keeps 11 bits", false}), 0);
    EXPECT_EQ(add((sighting){"backward_x", "engine2", ASSAY_IMPRECISE, "full", "keeps 11 bits", false}), 1);
    EXPECT_EQ(add((sighting){"backward_y", "engine0", ASSAY_IMPRECISE, "real", "rounds early", false}), 2);
    const assay_shell_result listed = assay_shell("assay list fault-1.yaml");
    EXPECT_CONTAINS(listed.output, "fault-1/imprecise-1/forward");
    EXPECT_CONTAINS(listed.output, "fault-1/imprecise-2/backward_x");
    EXPECT_CONTAINS(assay_shell("cat fault-1.yaml").output, "on engine0, engine1");
}

TEST(faults, gross_failures_that_need_the_same_are_one_fault) {
    start(__func__);
    EXPECT_EQ(add((sighting){"forward", "algo6-tile1", ASSAY_WRONG, "signs", "wrong values", true}), 1);
    EXPECT_EQ(add((sighting){"forward", "algo6-tile2", ASSAY_MEMORY, "pages", "reads past x", true}), 1);
    EXPECT_EQ(add((sighting){"backward_x", "algo6-tile3", ASSAY_WRONG, "signs", "drops terms", true}), 1);
    EXPECT_EQ(add((sighting){"forward", "algo6-tile1", ASSAY_IMPRECISE, "real", "rounds early", true}), 2);
    EXPECT_EQ(add((sighting){"forward", "algo8", ASSAY_CRASH, "signs", "crashes", true}), 1);
    EXPECT_EQ(add((sighting){"backward_y", "algo7-tile1", ASSAY_WRONG, "signs", "wrong values", true}), 3);
}

TEST(faults, wrong_values_with_nothing_in_common_stay_apart) {
    start(__func__);
    EXPECT_EQ(add((sighting){"forward", "a", ASSAY_WRONG, "signs", "wrong values", false}), 1);
    EXPECT_EQ(add((sighting){"forward", "b", ASSAY_WRONG, "signs", "wrong values", false}), 2);
    EXPECT_EQ(add((sighting){"backward_x", "a", ASSAY_WRONG, "signs", "wrong values", false}), 3);
}

TEST(faults, a_lost_nan_hides_no_wrong_value) {
    start(__func__);
    EXPECT_EQ(add((sighting){"forward", "a", ASSAY_WRONG, "special", "swallows NaN", false}), 1);
    EXPECT_EQ(add((sighting){"forward", "a", ASSAY_WRONG, "signs", "wrong values", true}), 2);
}

TEST(faults, a_symptom_that_was_not_probed_rules_out_only_problems_like_its_own) {
    assay_symptom s = {.smallest.draft = assay_new_draft("conv")};
    s.smallest.draft.relu = true;
    for (int i = 0; assay_trait_at(i); i++) s.untried |= (uint64_t)assay_trait_at(i)->holds(&s.smallest.draft) << i;
    const assay_draft plain = assay_new_draft("conv");
    EXPECT_EQ(assay_may_strike(&s, &s.smallest.draft), true);
    EXPECT_EQ(assay_may_strike(&s, &plain), false);
}

TEST(faults, a_ragged_sum_is_along_the_axis_that_the_direction_sums_over) {
    const assay_trait *ragged = assay_trait_at(0);
    for (int i = 1; !strstr(ragged->text, "multiple of 64"); i++) ragged = assay_trait_at(i);
    static const char *const expected[][2] = {{"forward", "x: [70, 192], y: [192, 130]"},
                                              {"backward_x", "x: [70, 200], y: [200, 128]"},
                                              {"backward_y", "x: [64, 200], y: [200, 130]"}};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        assay_draft d = assay_new_draft("matmul");
        d.direction = expected[i][0];
        d.rank[0] = d.rank[1] = 2;
        d.length[0][0] = 70, d.length[0][1] = d.length[1][0] = 200, d.length[1][1] = 130;
        EXPECT_EQ(ragged->holds(&d), true);
        ragged->remove(&d);
        EXPECT_EQ(ragged->holds(&d), false);
        assay_drafted drafted;
        EXPECT_EQ(assay_finish_draft(&d, &drafted, NULL), ASSAY_OK);
        EXPECT_CONTAINS(drafted.yaml, expected[i][1]);
    }
}
