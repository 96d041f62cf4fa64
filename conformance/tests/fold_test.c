/* Large problems, whose answers come from a small table. The kernel here computes them in full. */
#include "../src/checks/fold.h"
#include "problems.h"
#include "verdicts.h"
#include <assay/arithmetic.h>
#include <stdlib.h>

static assay_status right(const assay_problem *problem, void *const data[ASSAY_SLOTS], assay_error *error) {
    return assay_compute(problem, assay_inputs_of(problem, data), data[assay_roles_of(problem->direction).result],
                         error);
}

/* From 1 to `most`, with every order of magnitude as likely. */
static int64_t any_size(assay_random *random, int64_t most) {
    const int64_t limit = INT64_C(1) << assay_between(random, 0, 64 - __builtin_clzll((uint64_t)most));
    return assay_between(random, 1, assay_min(limit, most));
}

static assay_status draw_matmul(assay_random *random, assay_problem *problem) {
    const int64_t batch = assay_one_in(random, 2) ? 1 : any_size(random, 300);
    const int64_t k = any_size(random, 400000);
    const assay_matmul_shape shape = {
        .direction = (assay_direction)assay_max(assay_between(random, -2, 2), 0),
        .x = {3, {batch, any_size(random, 5000), k}, false},
        .y = {3, {assay_one_in(random, 3) ? 1 : batch, k, any_size(random, 5000)}, false},
    };
    ASSAY_TRY(assay_matmul_problem(&shape, problem, NULL));
    for (assay_slot operand = ASSAY_X; operand <= ASSAY_Y && shape.direction == ASSAY_FORWARD; operand++) {
        const int64_t block[] = {any_size(random, 128), any_size(random, 128)};
        if (assay_one_in(random, 2))
            ASSAY_TRY(assay_set_scale(problem, operand, (assay_scaling)assay_between(random, 0, 2), block, NULL));
    }
    return ASSAY_OK;
}

static assay_status draw_conv(assay_random *random, assay_problem *problem) {
    assay_conv_shape shape = {.direction = (assay_direction)assay_between(random, 0, 3)};
    shape.batch = any_size(random, 300);
    shape.groups = assay_one_in(random, 2) ? 1 : any_size(random, 200);
    shape.in_channels = shape.groups * any_size(random, 150);
    shape.out_channels = shape.groups * any_size(random, 150);
    shape.axes = (int)assay_between(random, 1, 3);
    for (int i = 0; i < shape.axes; i++) {
        shape.input[i] = any_size(random, shape.axes == 1 ? 300000 : 700);
        shape.filter[i] = any_size(random, 5);
        shape.window[i] = (assay_window){any_size(random, 3), any_size(random, 3), assay_between(random, -1, 3),
                                         assay_between(random, -1, 3)};
    }
    return assay_conv_problem(&shape, problem, NULL);
}

static bool is_quick_to_compute(const assay_problem *problem) {
    int64_t elements = 0;
    for (assay_slot slot = 0; slot < ASSAY_SLOTS; slot++)
        if (assay_uses(problem, slot)) elements += assay_elements(&problem->tensor[slot]);
    return elements < 2500000 && assay_flops(problem) < 3e8;
}

static assay_problem draw_folded_problem(uint64_t seed) {
    static const assay_dtype dtypes[] = {ASSAY_F32,      ASSAY_F32, ASSAY_F16, ASSAY_BF16,
                                         ASSAY_E4M3FNUZ, ASSAY_I8,  ASSAY_U8};
    assay_random random = {.key = seed};
    assay_problem problem;
    for (bool fits = false; !fits;) {
        if ((seed % 2 ? draw_matmul : draw_conv)(&random, &problem) != ASSAY_OK) continue;
        fits = is_quick_to_compute(&problem) && assay_fold_targets_of(&problem).any;
    }
    const assay_dtype dtype = dtypes[assay_between(&random, 0, ASSAY_COUNT(dtypes) - 1)];
    for (assay_slot slot = 0; slot <= ASSAY_BIAS; slot++) problem.tensor[slot].dtype = dtype;
    if (assay_one_in(&random, 2)) problem.tensor[assay_roles_of(problem.direction).result].dtype = ASSAY_F32;
    problem.add_bias = assay_takes_bias(problem.op, problem.direction) && assay_one_in(&random, 3);
    problem.beta = assay_one_in(&random, 4) ? -0.7 : 0;
    if (assay_one_in(&random, 2)) assay_shuffle_strides(&random, &problem, true);
    return problem;
}

TEST(fold, the_whole_computation_has_the_answers_of_its_table) {
    for (uint64_t seed = 0; seed < assay_test_draws(8); seed++) {
        const assay_problem problem = draw_folded_problem(seed);
        assay_verdict verdict;
        assay_check(&problem, right, NULL, &verdict);
        EXPECT_THAT(verdict.outcome == ASSAY_PASS, "seed %d is %s in %s: %s", (int)seed,
                    assay_outcome_name(verdict.outcome), verdict.check, verdict.detail);
        EXPECT_EQ(verdict.checked, verdict.elements);
    }
}

/* A plugin may not change its inputs, so this puts the element back. */
static assay_status scrubs_the_last_element(const assay_problem *problem, void *const data[ASSAY_SLOTS],
                                            assay_error *error) {
    float *last = (float *)data[ASSAY_X] + assay_elements(&problem->tensor[ASSAY_X]) - 1;
    const float own = *last;
    if (__builtin_isnan(own)) *last = 0;
    const assay_status status = right(problem, data, error);
    *last = own;
    return status;
}

TEST(fold, a_nan_lies_at_the_very_end_of_a_large_input) {
    static const char *const cases[] = {
        "{op: matmul, x: [1030, 300], y: [300, 377]}",
        "{op: matmul, x: [41, 150, 100], y: [41, 100, 170]}",
        "{op: matmul, x: [4, 300001], y: [300001, 4]}",
        "{batch: 37, in_channels: 16, out_channels: 40, input: [28, 28], filter: 3, padding: 1}",
    };
    for (int i = 0; i < ASSAY_COUNT(cases); i++) {
        const assay_problem problem = problem_from(cases[i]);
        EXPECT(assay_fold_targets_of(&problem).any);
        assay_verdict verdict;
        assay_check(&problem, scrubs_the_last_element, NULL, &verdict);
        EXPECT_STATUS(verdict, ASSAY_WRONG);
        EXPECT_TEXT(verdict.check, "special");
    }
}

TEST(fold, the_images_of_a_long_sum_do_not_repeat_at_any_distance) {
    const assay_problem problem = problem_from(
        "{direction: backward_weight, batch: 300, in_channels: 16, out_channels: 16, input: [28, 28], filter: 3}");
    const assay_fold_targets targets = assay_fold_targets_of(&problem);
    assay_fold fold;
    assay_fold_problem(&problem, &targets, &(assay_recipe){.padding = ASSAY_PAD_WITH_PAIRS}, 0, &fold);
    const assay_axis_map *images = &fold.map[ASSAY_X][0];
    REQUIRE(images->extra > 200);
    uint64_t unused = 0;
    for (int64_t distance = 1; distance <= 100; distance++) {
        int copies = 0;
        for (int64_t i = 0; i < 200; i++)
            copies += assay_repeated_run(images, i, &unused).offset ==
                      assay_repeated_run(images, i + distance, &unused).offset;
        EXPECT_THAT(copies < 100, "%d of 200 images come again %d later", copies, (int)distance);
    }
}

enum { LONG_SUM = 140000, WHOLE_SPLITS = 131072 };

static assay_status loses_the_last_split(const assay_problem *problem, void *const data[ASSAY_SLOTS],
                                         assay_error *error) {
    assay_problem shorter = *problem;
    shorter.tensor[ASSAY_X].length[1] = WHOLE_SPLITS;
    shorter.tensor[ASSAY_Y].length[0] = WHOLE_SPLITS;
    return right(&shorter, data, error);
}

static assay_status loses_the_first_term(const assay_problem *problem, void *const data[ASSAY_SLOTS],
                                         assay_error *error) {
    assay_problem shorter = *problem;
    shorter.tensor[ASSAY_X].length[1] = LONG_SUM - 1;
    shorter.tensor[ASSAY_Y].length[0] = LONG_SUM - 1;
    void *moved[ASSAY_SLOTS];
    memcpy(moved, data, sizeof moved);
    moved[ASSAY_X] = (float *)data[ASSAY_X] + problem->tensor[ASSAY_X].stride[1];
    moved[ASSAY_Y] = (float *)data[ASSAY_Y] + problem->tensor[ASSAY_Y].stride[0];
    return right(&shorter, moved, error);
}

TEST(fold, a_lost_stretch_of_a_long_sum_is_not_taken_for_the_whole_sum) {
    const assay_problem problem = problem_from("{op: matmul, x: [8, 140000], y: [140000, 8]}");
    const assay_function kernels[] = {loses_the_last_split, loses_the_first_term};
    for (int i = 0; i < ASSAY_COUNT(kernels); i++) {
        assay_verdict verdict;
        assay_check(&problem, kernels[i], NULL, &verdict);
        EXPECT_STATUS(verdict, ASSAY_WRONG);
        EXPECT_EQ(verdict.checks[ASSAY_SIGNS].outcome, ASSAY_WRONG);
        EXPECT_CONTAINS(verdict.detail, "a stretch of");
    }
}

static int64_t lost_image;

static assay_status loses_one_image(const assay_problem *problem, void *const data[ASSAY_SLOTS], assay_error *error) {
    const assay_tensor *x = &problem->tensor[ASSAY_X];
    const int64_t image_bytes = x->stride[0] * assay_format_of(x->dtype)->size;
    char *image = (char *)data[ASSAY_X] + lost_image * image_bytes;
    char *own = malloc((size_t)image_bytes);
    if (!own) return ASSAY_NO_MEMORY;
    memcpy(own, image, (size_t)image_bytes);
    memset(image, 0, (size_t)image_bytes);
    const assay_status status = right(problem, data, error);
    memcpy(image, own, (size_t)image_bytes);
    free(own);
    return status;
}

TEST(fold, a_narrow_transform_neither_hides_nor_excuses_a_lost_image_of_a_long_sum) {
    const assay_problem problem = problem_from("{direction: backward_weight, dtype: f16, batch: 64, in_channels: 8, "
                                               "out_channels: 8, input: [56, 56], filter: 1}");
    const assay_declaration winograd = {.input_bits = 11, .transform = ASSAY_WINOGRAD};
    for (uint64_t draw = 0; draw < assay_test_draws(4); draw++) {
        lost_image = (int64_t)(25 + 7 * draw) % 64;
        assay_verdict verdict;
        assay_check(&problem, loses_one_image, &winograd, &verdict);
        EXPECT_THAT(verdict.outcome == ASSAY_WRONG, "losing image %d is %s", (int)lost_image,
                    assay_outcome_name(verdict.outcome));
    }
    assay_verdict strict;
    assay_check(&problem, loses_one_image, NULL, &strict);
    EXPECT_STATUS(strict, ASSAY_WRONG);
}

/* Far from the first copy of its table. */
static assay_status zeroes_one_result(const assay_problem *problem, void *const data[ASSAY_SLOTS], assay_error *error) {
    ASSAY_TRY(right(problem, data, error));
    const assay_tensor *out = &problem->tensor[ASSAY_OUT];
    assay_store(out->dtype, data[ASSAY_OUT], 1000 * out->stride[0] + 1077, 0);
    return ASSAY_OK;
}

static assay_status changes_one_input(const assay_problem *problem, void *const data[ASSAY_SLOTS], assay_error *error) {
    ASSAY_TRY(right(problem, data, error));
    ((unsigned char *)data[ASSAY_X])[4000001] ^= 1;
    return ASSAY_OK;
}

TEST(fold, one_element_of_a_tensor_that_is_made_in_place_is_found) {
    const assay_problem wide = problem_from("{op: matmul, x: [1100, 32], y: [32, 1100]}");
    const assay_problem tall = problem_from("{op: matmul, x: [140000, 16], y: [16, 1]}");
    assay_verdict verdict;
    assay_check(&wide, zeroes_one_result, NULL, &verdict);
    EXPECT_STATUS(verdict, ASSAY_WRONG);
    EXPECT_CONTAINS(verdict.detail, "1 of 1,210,000 elements wrong; first at m=1000 n=1077: got 0");
    assay_check(&tall, changes_one_input, NULL, &verdict);
    EXPECT_STATUS(verdict, ASSAY_MEMORY);
    EXPECT_CONTAINS(verdict.detail, "wrote 1 byte into its input x; first at byte 4,000,001");
}
