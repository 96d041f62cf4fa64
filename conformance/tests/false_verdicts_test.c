/* Small kernels that a judge is easily misled by, each on the case and under the declaration that tempts it. */
#include "../src/memory/host_memory.h"
#include "problems.h"
#include "verdicts.h"
#include <assay/arithmetic.h>
#include <fenv.h>

static assay_verdict judge_declaring(seeded_id kernel, assay_declaration declaration, const char *yaml, uint64_t seed) {
    const assay_problem problem = problem_from(yaml);
    assay_judge *judge = open_judge(seeded_backend());
    assay_variant variant;
    assay_verdict verdict;
    assay_error error;
    EXPECT_EQ(assay_judge_candidate(judge, &problem, (int)kernel, &variant, &error), ASSAY_OK);
    variant.declaration = declaration;
    const assay_settings settings = {.seed = seed, .checks = ASSAY_ALL_CHECKS & ~ASSAY_CHECK_PAGES};
    assay_judge_variant(judge, &problem, &variant, settings, &verdict);
    assay_judge_close(judge);
    return verdict;
}

static const assay_declaration fp8_core = {.accumulator_bits = 14};

TEST(false_passes, zeros_are_wrong_as_an_11_bit_winograd_with_five_taps) {
    const char *five_taps = "{in_channels: 4, out_channels: 3, input: [7, 9], filter: 5, padding: 2}";
    const assay_declaration winograd = assay_seeded_kernels[HALF_WINOGRAD].declaration;
    const assay_verdict zeros = judge_declaring(ZEROS, winograd, five_taps, 0);
    EXPECT_STATUS(zeros, ASSAY_WRONG);
}

TEST(false_passes, an_f16_winograd_with_five_taps_still_passes) {
    const assay_verdict verdict =
        judge_seeded(HALF_WINOGRAD, NULL, "{in_channels: 4, out_channels: 3, input: [7, 9], filter: 5, padding: 2}");
    EXPECT_STATUS(verdict, ASSAY_PASS);
}

TEST(false_passes, a_scale_cut_to_its_exponent_is_wrong_on_a_long_fp8_sum) {
    const assay_verdict verdict =
        judge_declaring(SCALE_EXPONENT, fp8_core,
                        "{op: matmul, dtype: e4m3, x: [4, 1024], y: [1024, 4], scale_x: row, scale_y: row}", 0);
    EXPECT_STATUS(verdict, ASSAY_WRONG);
}

TEST(false_passes, pairs_that_saturate_are_wrong_on_every_seed_and_14_bits_do_not_excuse_them) {
    static const char *const cases[] = {"{op: matmul, dtype: {x: u8, y: i8}, x: [3, 3], y: [3, 3]}",
                                        "{op: matmul, dtype: {x: u8, y: i8}, x: [4, 64], y: [64, 4]}"};
    for (uint64_t seed = 0; seed < 10; seed++) {
        for (int i = 0; i < ASSAY_COUNT(cases); i++) {
            const assay_verdict strict = judge_declaring(SATURATED_PAIRS, (assay_declaration){0}, cases[i], seed);
            EXPECT_STATUS(strict, ASSAY_WRONG);
            const assay_verdict declared = judge_declaring(SATURATED_PAIRS, fp8_core, cases[i], seed);
            EXPECT_STATUS(declared, ASSAY_WRONG);
        }
    }
}

TEST(false_passes, f16_lanes_that_overflow_are_wrong_and_14_bits_do_not_excuse_them) {
    const char *lanes = "{op: matmul, dtype: f16, out_dtype: f32, x: [8, 128], y: [16, 128], transpose_y: true}";
    const assay_verdict strict = judge_declaring(HALF_LANES, (assay_declaration){0}, lanes, 0);
    EXPECT_STATUS(strict, ASSAY_WRONG);
    const assay_verdict declared = judge_declaring(HALF_LANES, fp8_core, lanes, 0);
    EXPECT_STATUS(declared, ASSAY_WRONG);
}

TEST(false_passes, early_rounding_excuses_nothing_where_the_sum_is_whole) {
    const char *added = "{op: matmul, dtype: {x: u8, y: i8, bias: i32}, x: [3, 3], y: [3, 8], bias: true, beta: 1}";
    const assay_declaration rounds_early = {.rounds_before_adding = true};
    for (uint64_t seed = 0; seed < 20; seed++) {
        const assay_verdict strict = judge_declaring(UNWRITTEN_ZERO, (assay_declaration){0}, added, seed);
        const assay_verdict declared = judge_declaring(UNWRITTEN_ZERO, rounds_early, added, seed);
        EXPECT_THAT(strict.outcome != ASSAY_IMPRECISE, "seed %d: %s", (int)seed, strict.detail);
        EXPECT_EQ(declared.checks[ASSAY_SIGNS].outcome, strict.checks[ASSAY_SIGNS].outcome);
        EXPECT_EQ(declared.checks[ASSAY_STALE].outcome, strict.checks[ASSAY_STALE].outcome);
    }
}

TEST(false_passes, an_8_bit_result_hides_no_saturation_or_wrap_of_a_part_of_it) {
    static const char *const cases[] = {
        "{op: matmul, dtype: i8, x: [4, 256], y: [256, 8], scale_y: tensor, beta: 1}",
        "{dtype: i8, in_channels: 32, out_channels: 8, input: [6, 6], filter: 3, scale_w: channel, bias: true}"};
    const assay_declaration declarations[] = {{0}, {.rounds_before_adding = true}};
    for (int i = 0; i < ASSAY_COUNT(cases); i++)
        for (int d = 0; d < ASSAY_COUNT(declarations); d++) {
            const assay_verdict saturating = judge_declaring(SATURATED_SUM, declarations[d], cases[i], 0);
            EXPECT_STATUS(saturating, declarations[d].rounds_before_adding ? ASSAY_PASS : ASSAY_WRONG);
            const assay_verdict wrapping = judge_declaring(WRAPPING_ADDITION, declarations[d], cases[i], 0);
            EXPECT_STATUS(wrapping, ASSAY_WRONG);
        }
}

TEST(false_passes, a_narrow_result_hides_no_compensation_in_16_bits_and_14_bits_do_not_excuse_it) {
    static const char *const cases[] = {
        "{dtype: {x: u8, w: i8}, in_channels: 64, out_channels: 4, input: [3, 3], filter: 3, padding: 1, "
        "scale_x: tensor, scale_w: channel, zero_x: tensor, scale_out: tensor, zero_out: tensor}",
        "{op: matmul, dtype: i8, out_dtype: bf16, x: [4, 1024], y: [1024, 8], scale_x: tensor, scale_y: row, "
        "zero_x: tensor}"};
    for (uint64_t seed = 0; seed < assay_test_draws(3); seed++)
        for (int i = 0; i < ASSAY_COUNT(cases); i++) {
            const assay_verdict strict = judge_declaring(SHORT_CORRECTION, (assay_declaration){0}, cases[i], seed);
            EXPECT_STATUS(strict, ASSAY_WRONG);
            const assay_verdict declared = judge_declaring(SHORT_CORRECTION, fp8_core, cases[i], seed);
            EXPECT_STATUS(declared, ASSAY_WRONG);
        }
}

TEST(false_passes, a_negative_alpha_hides_no_sum_of_unsigned_operands) {
    static const char *const cases[] = {
        "{op: matmul, dtype: u8, out_dtype: f32, x: [4, 64], y: [64, 8], alpha: -2, activation: relu}",
        "{op: matmul, dtype: u8, out_dtype: u8, x: [4, 64], y: [64, 8], alpha: -1}"};
    for (int i = 0; i < ASSAY_COUNT(cases); i++) {
        const assay_verdict zeros = judge_seeded(ZEROS, NULL, cases[i]);
        EXPECT_STATUS(zeros, ASSAY_WRONG);
    }
}

#define REQUANTISED "scale_x: tensor, scale_out: tensor, "

TEST(false_passes, an_8_bit_result_hides_no_wrong_curve) {
    static const char *const cases[] = {
        "{dtype: {x: u8, w: i8}, out_dtype: u8, in_channels: 8, out_channels: 8, input: [6, 6], filter: 3, " REQUANTISED
        "activation: gelu}",
        "{op: matmul, dtype: i8, x: [12, 32], y: [32, 16], " REQUANTISED "zero_out: tensor, activation: gelu_tanh}",
        "{op: matmul, dtype: e4m3, out_dtype: e4m3, x: [12, 32], y: [32, 16], " REQUANTISED "activation: gelu}"};
    for (uint64_t seed = 0; seed < 4; seed++)
        for (int i = 0; i < ASSAY_COUNT(cases); i++) {
            const assay_verdict sigmoid = judge_declaring(SIGMOID_GELU, (assay_declaration){0}, cases[i], seed);
            EXPECT_STATUS(sigmoid, ASSAY_WRONG);
            /* An unsigned result cannot show the tail below 0, which is most of what the short curve loses. */
            if (i == 0) continue;
            const assay_verdict cut_short = judge_declaring(SHORT_CURVE, (assay_declaration){0}, cases[i], seed);
            EXPECT_THAT(assay_is_failure(cut_short.outcome), "it is %s", assay_outcome_name(cut_short.outcome));
        }
}

TEST(false_passes, early_rounding_does_not_excuse_the_other_gelu) {
    const assay_declaration rounds_early = {.rounds_before_adding = true};
    const char *fused = "{op: matmul, dtype: bf16, x: [12, 32], y: [32, 16], activation: gelu}";
    const assay_verdict verdict = judge_declaring(TANH_FOR_ERF, rounds_early, fused, 0);
    EXPECT_THAT(assay_is_failure(verdict.outcome), "it is %s", assay_outcome_name(verdict.outcome));
    const assay_verdict staged = judge_seeded(STAGED_ACTIVATION, NULL, fused);
    EXPECT_STATUS(staged, ASSAY_PASS);
}

TEST(false_passes, no_transform_is_advised_for_a_wrong_curve) {
    const char *fused = "{dtype: f16, in_channels: 8, out_channels: 8, input: [6, 5], filter: 3, activation: gelu}";
    const assay_verdict verdict = judge_seeded(SIGMOID_GELU, NULL, fused);
    EXPECT_STATUS(verdict, ASSAY_WRONG);
}

TEST(false_passes, an_over_read_does_not_hide_wrong_values) {
    const assay_declaration over_reads = {.overread_bytes = 4096};
    const assay_verdict verdict =
        judge_declaring(OVERREAD_AND_WRONG, over_reads, "{op: matmul, x: [13, 16], y: [16, 8]}", 0);
    EXPECT_STATUS(verdict, ASSAY_WRONG);
}

TEST(false_passes, splits_cut_to_16_bits_show_through_a_bf16_result) {
    const assay_verdict verdict = judge_seeded(CUT_SPLITS, NULL, "{op: matmul, dtype: bf16, x: [9, 130], y: [130, 7]}");
    EXPECT_STATUS(verdict, ASSAY_IMPRECISE);
}

TEST(false_passes, no_declaration_is_advised_for_one_misread_element_of_a_long_sum) {
    static const char *const cases[] = {
        "{op: matmul, dtype: {x: u8, y: i8}, out_dtype: i32, x: [6, 1100], y: [1100, 6]}",
        "{direction: backward_weight, dtype: f16, batch: 8, in_channels: 1, out_channels: 2, input: [16, 16], filter: "
        "3}"};
    for (int i = 0; i < ASSAY_COUNT(cases); i++) {
        const assay_verdict verdict = judge_seeded(ONE_NEIGHBOUR, NULL, cases[i]);
        EXPECT_STATUS(verdict, ASSAY_WRONG);
    }
}

TEST(false_passes, a_kept_address_fails_without_the_check_of_pages) {
    const assay_verdict verdict = judge_seeded(MOVED_BUFFERS, NULL, "{op: matmul, x: [8, 16], y: [16, 8]}");
    EXPECT_THAT(verdict.outcome == ASSAY_WRONG || verdict.outcome == ASSAY_UNSTABLE, "%s: %s",
                assay_outcome_name(verdict.outcome), verdict.detail);
}

/* The judge's threads are those that the kernel left its mode in. */
TEST(false_alarms, a_mode_that_one_kernel_leaves_in_its_threads_does_not_fail_the_next) {
    static const seeded_id untidy[] = {LEAVES_ROUNDING_MODE, LEAVES_FLUSH_TO_ZERO};
    const assay_problem small = problem_from("{op: matmul, dtype: f32, x: [4, 4], y: [4, 4]}");
    const assay_problem threaded = problem_from("{op: matmul, dtype: f32, x: [192, 8], y: [8, 192], alpha: 0.3}");
    const assay_settings settings = {.checks = ASSAY_ALL_CHECKS & ~ASSAY_CHECK_PAGES};
    assay_judge *judge = open_judge(seeded_backend());
    for (int i = 0; i < ASSAY_COUNT(untidy); i++) {
        const assay_verdict own = judge_seeded_with(judge, untidy[i], &small, settings);
        EXPECT_STATUS(own, ASSAY_PASS);
        const assay_verdict next = judge_seeded_with(judge, PLAIN, &threaded, settings);
        EXPECT_STATUS(next, ASSAY_PASS);
    }
    assay_judge_close(judge);
}

TEST(false_alarms, the_next_kernel_finds_the_default_rounding_in_every_thread_whatever_its_memory) {
    const assay_memory *const memories[] = {NULL, &assay_host_memory};
    const assay_problem small = problem_from("{op: matmul, dtype: f32, x: [4, 4], y: [4, 4]}");
    for (int i = 0; i < ASSAY_COUNT(memories); i++) {
        assay_backend backend = *seeded_backend();
        backend.memory = memories[i];
        assay_judge *judge = open_judge(&backend);
        judge_seeded_with(judge, LEAVES_ROUNDING_MODE, &small, (assay_settings){.checks = ASSAY_CHECK_SIGNS});
        int untidy_threads = 0;
#pragma omp parallel reduction(+ : untidy_threads)
        untidy_threads += fegetround() != FE_TONEAREST;
        EXPECT_EQ(untidy_threads, 0);
        assay_judge_close(judge);
    }
}

TEST(false_alarms, an_old_result_of_f64_stays_within_the_range_of_an_f32_accumulator) {
    const char *widened = "{op: matmul, dtype: bf16, out_dtype: f64, x: [3, 3], y: [3, 3], beta: 2}";
    const assay_verdict verdict = judge_seeded(EARLY_BIAS, NULL, widened);
    EXPECT_STATUS(verdict, ASSAY_PASS);
}
