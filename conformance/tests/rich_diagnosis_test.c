/* What a failure says about a quantised, grouped or fused problem. */
#include "verdicts.h"
#include <assay/arithmetic.h>

#define W4A16(y) "{op: matmul, dtype: {x: f16, y: " y "}, x: [3, 48], y: [48, 6], scale_y: [16, 1]"
#define SYMMETRIC W4A16("i4") "}"
#define ASYMMETRIC W4A16("u4") ", zero_y: [16, 1]}"
#define MXFP4 "{op: matmul, dtype: {x: bf16, y: e2m1, scale_y: e8m0}, x: [3, 64], y: [64, 4], scale_y: [32, 1]}"
#define QLINEAR_CONV                                                                                                   \
    "{dtype: {x: u8, w: i8}, in_channels: 2, out_channels: 3, input: [4, 4], filter: 3, padding: 1, "                  \
    "bias: accumulator, scale_x: tensor, zero_x: tensor, scale_w: channel, scale_out: tensor, zero_out: tensor}"
#define EXPERTS(direction)                                                                                             \
    "{op: matmul, direction: " direction ", dtype: bf16, x: [14, 6], y: [4, 6, 5], group_rows: [3, 0, 5, 4]}"
#define FUSED(keys) "{op: matmul, x: [5, 12], y: [12, 6], bias: true, " keys "}"

TEST(rich_diagnosis, names_a_fault_in_packing_or_in_a_code) {
    expect_said(SWAPPED_HALVES, SYMMETRIC, ASSAY_WRONG, "the two halves of each byte of y are swapped");
    expect_said(UNSIGNED_I4, SYMMETRIC, ASSAY_WRONG, "y is read with the other signedness");
    expect_said(UNSIGNED_E2M1, MXFP4, ASSAY_WRONG, "the sign of y is lost");
    expect_said(LOWEST_I4, SYMMETRIC, ASSAY_WRONG, "y held -8 there, which came through as 8");
    expect_said(LOST_HALF_BYTE, "{op: matmul, dtype: i4, x: [3, 37], y: [6, 37], transpose_y: true}", ASSAY_WRONG,
                "the last 1 of 37 terms is missing");
    expect_said(CLOBBERED_HALF_BYTE,
                "{op: matmul, dtype: i8, out_dtype: i4, x: [4, 6], y: [6, 5], strides: {out: [6, 1]}}", ASSAY_MEMORY,
                "wrote 4 elements into the stride gaps of the output");
}

TEST(rich_diagnosis, names_a_fault_in_a_zero_point) {
    expect_said(NO_ZERO_X, QLINEAR_CONV, ASSAY_WRONG, "the zero point of x is ignored");
    expect_said(NO_ZERO_Y, ASYMMETRIC, ASSAY_WRONG, "the zero point of y is ignored");
    expect_said(ZERO_PLUS_ONE, ASYMMETRIC, ASSAY_WRONG, "the zero point of y is taken as 1 too large");
    expect_said(NEIGHBOUR_ZERO, ASYMMETRIC, ASSAY_WRONG, "y takes the zero point of the block before");
    expect_said(STORED_0_PADDING, QLINEAR_CONV, ASSAY_WRONG, "the padding of x is taken as a stored 0");
    expect_said(NO_ZERO_OUT, QLINEAR_CONV, ASSAY_WRONG, "zero_out is not added");
}

TEST(rich_diagnosis, names_a_fault_in_a_scale) {
    expect_said(NEIGHBOUR_SCALE, SYMMETRIC, ASSAY_WRONG, "y takes the scale of the block before");
    expect_said(BF16_SCALES, SYMMETRIC, ASSAY_IMPRECISE, "(it passes as input_bits=8)");
}

TEST(rich_diagnosis, names_a_fault_in_requantising) {
    expect_said(DIVIDING_SCALE_OUT, QLINEAR_CONV, ASSAY_WRONG, "divides by");
    expect_said(TRUNCATED_OUTPUT, QLINEAR_CONV, ASSAY_WRONG, "cut toward zero");
    expect_said(EARLY_SATURATION, QLINEAR_CONV, ASSAY_WRONG, "clamped before zero_out is added");
    expect_said(UNSCALED_BIAS, QLINEAR_CONV, ASSAY_WRONG, "the bias is added after the scales");
    expect_said(HIDDEN_Q8, SYMMETRIC, ASSAY_WRONG, "requantised_bits=8 requantised_block=32");
}

TEST(rich_diagnosis, names_the_group_and_what_went_wrong_in_it) {
    expect_said(NEIGHBOUR_WEIGHTS, EXPERTS("forward"), ASSAY_WRONG, "(group 3, of 4 rows)");
    expect_said(NEIGHBOUR_WEIGHTS, EXPERTS("forward"), ASSAY_WRONG, "it took the weights of group 2");
    expect_said(SKIPS_EMPTY, EXPERTS("backward_x"), ASSAY_WRONG, "it did not count empty groups");
    expect_said(LATE_BOUNDARY, EXPERTS("forward"), ASSAY_WRONG, "one row too late");
    expect_said(UNWRITTEN_EMPTY, EXPERTS("backward_y"), ASSAY_WRONG, "the gradient of an empty group must be written");
    expect_said(PREPARED_ENDS, EXPERTS("forward"), ASSAY_WRONG, "it used the ends of an earlier call");
    expect_said(FIRST_ENDS, EXPERTS("backward_y"), ASSAY_WRONG, "it used the ends of an earlier call");
}

TEST(rich_diagnosis, blames_no_boundary_for_a_last_row_that_was_computed) {
    const assay_verdict verdict = judge_seeded(
        GROUP_0_BIAS, "signs", "{op: matmul, x: [9, 6], y: [3, 6, 24], group_rows: [7, 0, 1], bias: true}");
    EXPECT_CONTAINS(verdict.detail, "(group 2, of 1 row)");
    EXPECT_THAT(!strstr(verdict.detail, "one row too"), "%s", verdict.detail);
}

TEST(rich_diagnosis, a_single_group_also_runs_with_other_ends) {
    expect_said(PREPARED_ENDS, "{op: matmul, x: [9, 6], y: [1, 6, 5], group_rows: [4]}", ASSAY_WRONG, "other ends");
}

TEST(rich_diagnosis, names_the_activation_that_was_computed) {
    expect_said(TANH_FOR_ERF, FUSED("activation: gelu"), ASSAY_WRONG, "it computes gelu_tanh, not gelu");
    expect_said(ERF_FOR_TANH, FUSED("activation: gelu_tanh"), ASSAY_WRONG, "it computes gelu, not gelu_tanh");
    expect_said(HIDDEN_FAST_TANH, FUSED("activation: gelu_tanh"), ASSAY_IMPRECISE, "it passes as activation_bits=");
    expect_said(CURVE_BEFORE_BIAS, FUSED("activation: silu"), ASSAY_WRONG, "the activation comes before the bias");
    expect_said(SWAPPED_GATE, FUSED("activation: silu, gated: halves"), ASSAY_WRONG, "activates the partner's column");
}

TEST(rich_diagnosis, one_lost_term_is_wrong_behind_every_activation_and_on_either_side_of_a_gate) {
    static const char *const cases[] = {
        FUSED("dtype: bf16, activation: gelu"), FUSED("dtype: bf16, activation: gelu_tanh"),
        FUSED("dtype: bf16, activation: silu"), FUSED("dtype: bf16, activation: relu, gated: pairs"),
        FUSED("dtype: bf16, activation: silu, gated: halves")};
    assay_judge *judge = open_judge(seeded_backend());
    for (int i = 0; i < ASSAY_COUNT(cases); i++) {
        const assay_problem problem = problem_from(cases[i]);
        assay_variant variant;
        EXPECT_EQ(assay_judge_candidate(judge, &problem, ANY_LOST_TERM, &variant, NULL), ASSAY_OK);
        /* The key moves the lost term about. */
        for (variant.id[1] = 0; variant.id[1] < 20; variant.id[1]++) {
            assay_verdict verdict;
            const assay_settings settings = {.checks = ASSAY_ALL_CHECKS & ~ASSAY_CHECK_PAGES};
            assay_judge_variant(judge, &problem, &variant, settings, &verdict);
            EXPECT_STATUS(verdict, ASSAY_WRONG);
        }
    }
    assay_judge_close(judge);
}
