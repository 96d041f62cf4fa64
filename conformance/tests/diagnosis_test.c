/* What a failure says about itself. */
#include "verdicts.h"
#include <assay/reference.h>

#define MATMUL_OF(dtype) "{op: matmul, x: [17, 35], y: [35, 9], dtype: " dtype "}"
#define DENSE "in_channels: 4, out_channels: 3, batch: 2, input: [5, 7], filter: 3, padding: 1"

TEST(diagnosis, counts_the_missing_terms) {
    expect_said(SPLIT_REMAINDER, "{op: matmul, dtype: f16, x: [5, 1032], y: [1032, 4]}", ASSAY_WRONG,
                "the last 8 of 1,032 terms are missing");
    expect_said(FIRST_TERM, MATMUL_OF("f32"), ASSAY_WRONG, "the first 1 of 35 terms is missing");
    expect_said(DOUBLED_TERM, MATMUL_OF("f32"), ASSAY_WRONG, "number 35 of 35 terms is added twice");
}

TEST(diagnosis, counts_the_input_bits_kept) {
    expect_said(HIDDEN_TF32, MATMUL_OF("f32"), ASSAY_IMPRECISE, "inputs keep 11 bits, declared 24");
}

TEST(diagnosis, names_the_element_that_was_really_read) {
    expect_said(SWAPPED_TERMS, "{op: matmul, x: [8, 6], y: [6, 9]}", ASSAY_WRONG,
                "it read x[m=0 k=3] in place of x[m=0 k=0]");
}

TEST(diagnosis, says_how_many_are_wrong_and_where_and_gives_the_first) {
    const assay_verdict verdict = judge_seeded(TILE_TAIL, NULL, MATMUL_OF("f32"));
    EXPECT_CONTAINS(verdict.detail,
                    "17 of 153 elements wrong, all in the last 1 of 9 along n; first at m=0 n=8: got nan, want ");
    EXPECT_CONTAINS(verdict.detail, "they were never written");
    EXPECT_CONTAINS(verdict.map, "000000009/000000009/");
}

TEST(diagnosis, sees_that_one_group_is_wrong) {
    expect_said(FIRST_GROUP_BIAS, "{groups: 2, in_channels: 4, out_channels: 8, input: [6, 6], filter: 3, bias: true}",
                ASSAY_WRONG, "all in group 1");
}

TEST(diagnosis, names_what_went_wrong_after_the_sum) {
    expect_said(EARLY_RELU, "{" DENSE ", bias: true, activation: relu}", ASSAY_WRONG, "the ReLU comes before the bias");
    expect_said(TRUNCATES, MATMUL_OF("bf16"), ASSAY_IMPRECISE, "cut toward zero");
    expect_said(WRAPS, MATMUL_OF("i8"), ASSAY_WRONG, "wrap round, and should saturate");
}

TEST(diagnosis, an_unwritten_zero_is_seen_in_floats_and_integers) {
    expect_said(UNWRITTEN_ZERO, MATMUL_OF("f32"), ASSAY_WRONG, "want 0; it was never written");
    expect_said(UNWRITTEN_ZERO, MATMUL_OF("i8"), ASSAY_WRONG, "got 90, want 0; it was never written");
}

TEST(diagnosis, a_read_of_the_old_output_or_the_workspace_shows_as_nan) {
    expect_said(READS_OLD, MATMUL_OF("f32"), ASSAY_WRONG, "got nan");
    expect_said(READS_WORKSPACE, MATMUL_OF("f32"), ASSAY_WRONG, "got nan");
}

TEST(ladder, names_the_declaration_that_passes) {
    expect_said(HIDDEN_TF32, MATMUL_OF("f32"), ASSAY_IMPRECISE, "(it passes as input_bits=11)");
    expect_said(THROUGH_BF16, MATMUL_OF("f32"), ASSAY_IMPRECISE, "(it passes as input_bits=8)");
    expect_said(HALF_RANGE, MATMUL_OF("f32"), ASSAY_WRONG, "if the narrow range is by design, half_range declares it");
    expect_said(SINGLE_SUM, MATMUL_OF("f64"), ASSAY_IMPRECISE, "computes in f32");
    expect_said(HIDDEN_SPLITS, MATMUL_OF("f32"), ASSAY_IMPRECISE, "keeps sums in 11 bits");
    expect_said(HIDDEN_WINOGRAD, "{" DENSE "}", ASSAY_IMPRECISE, "declared strict, but behaves as a transform");
    expect_said(HIDDEN_WINOGRAD, "{" DENSE ", alpha: 0.3, beta: -1.7}", ASSAY_IMPRECISE, "(it passes as transform=");
    expect_said(HIDDEN_LATE_BIAS, "{op: matmul, dtype: bf16, x: [16, 20], y: [20, 24], bias: true}", ASSAY_IMPRECISE,
                "rounds before it adds");
}

TEST(ladder, never_excuses_a_lost_term) {
    static const char *const cases[] = {MATMUL_OF("bf16"), MATMUL_OF("e4m3"), "{" DENSE ", dtype: bf16}",
                                        "{op: matmul, dtype: bf16, x: [1, 5000], y: [5000, 2]}"};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) expect_said(FIRST_TERM, cases[i], ASSAY_WRONG, "wrong");
}

static struct {
    double alpha, beta;
    float bias;
} factors;

static assay_status applies_factors(const assay_problem *problem, void *const data[ASSAY_SLOTS], assay_error *error) {
    assay_problem changed = *problem;
    changed.alpha *= factors.alpha;
    changed.beta *= factors.beta;
    float bias[3];
    for (int k = 0; k < 3; k++) bias[k] = factors.bias * ((const float *)data[ASSAY_BIAS])[k];
    assay_inputs inputs = assay_inputs_of(problem, data);
    inputs.bias = bias;
    return assay_compute(&changed, inputs, data[ASSAY_OUT], error);
}

static void expect_wrong_factor(double alpha, double beta, float bias, const char *words) {
    const assay_problem problem = problem_from("{" DENSE ", bias: true, beta: 1}");
    factors.alpha = alpha;
    factors.beta = beta;
    factors.bias = bias;
    assay_verdict verdict;
    assay_check(&problem, applies_factors, NULL, &verdict);
    EXPECT_STATUS(verdict, ASSAY_WRONG);
    EXPECT_CONTAINS(verdict.detail, words);
}

TEST(ladder, never_takes_a_wrong_factor_for_a_transform) {
    expect_wrong_factor(1.01, 1, 1, "the sum is 1.01 times what it should be");
    expect_wrong_factor(1, 0.97, 1, "what beta adds is 0.97 times");
    expect_wrong_factor(1, 1, 1.25F, "the bias is 1.25 times");
    expect_wrong_factor(1.03, 1.03, 1.03F, "the whole result is 1.03 times");
}

TEST(guards, a_stray_write_is_counted_and_its_buffer_named) {
    expect_said(WRITES_PAST, MATMUL_OF("f32"), ASSAY_MEMORY, "wrote 7 elements past the output");
    expect_said(BYTE_BEFORE, MATMUL_OF("f32"), ASSAY_MEMORY, "wrote 1 byte before the output");
    expect_said(WORKSPACE_OVERRUN, MATMUL_OF("f32"), ASSAY_MEMORY, "wrote 1 byte past the workspace");
    expect_said(CHANGES_INPUT, MATMUL_OF("f32"), ASSAY_MEMORY, "wrote 1 byte into its input x");
    expect_said(PACKED_OUTPUT, "{op: matmul, x: [5, 6], y: [6, 4], strides: {out: [7, 1]}}", ASSAY_MEMORY,
                "wrote 8 elements into the stride gaps of the output");
}
