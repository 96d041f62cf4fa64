/* What the libraries are told of a problem. */
#include "../cublaslt/grouped_view.h"
#include "../cudnn/view.h"
#include "testkit.h"
#include <assay/cases.h>
#include <string.h>

static assay_problem problem_of(const char *text) {
    assay_table table = {0};
    assay_error error;
    assay_problem problem = {0};
    if (assay_table_parse_case(&table, "test", text, &error) == ASSAY_OK) problem = assay_case_problem(table.cases);
    else EXPECT_THAT(false, "%s", error.message);
    assay_table_free(&table);
    return problem;
}

static void expect_tensor(const assay_tensor *t, const int64_t *lengths, const int64_t *strides) {
    for (int i = 0; i < t->rank; i++) {
        EXPECT_EQ(t->length[i], lengths[i]);
        EXPECT_EQ(t->stride[i], strides[i]);
    }
}

TEST(cudnn_view, groups_join_the_channels_or_are_one_call_each) {
    assay_problem p =
        problem_of("{batch: 2, groups: 3, in_channels: 6, out_channels: 3, input: [5], filter: 1, layout: NWGC}");
    cudnn_view v;
    REQUIRE(cudnn_view_of(&p, &v, NULL) == ASSAY_OK);
    EXPECT_EQ(v.calls, 1);
    expect_tensor(&v.tensor[ASSAY_X], (int64_t[]){2, 6, 1, 5}, (int64_t[]){30, 1, 30, 6});
    p = problem_of(
        "{batch: 2, groups: 3, in_channels: 6, out_channels: 3, input: [5], filter: 1, layout: GNWC-GKXC-GNWK}");
    REQUIRE(cudnn_view_of(&p, &v, NULL) == ASSAY_OK);
    EXPECT_EQ(v.calls, 3);
    expect_tensor(&v.tensor[ASSAY_X], (int64_t[]){2, 2, 1, 5}, (int64_t[]){10, 1, 10, 2});
    EXPECT_EQ(cudnn_view_offset(&p, &v, ASSAY_X, 2), 160);
    EXPECT_EQ(v.alignment[ASSAY_X], 16);
}

TEST(cudnn_view, scales_follow_a_batch_that_one_stride_walks) {
    assay_problem p = problem_of("{op: matmul, dtype: e4m3, x: [2, 3, 4, 8], y: [8, 5], scale_x: row, scale_y: row}");
    cudnn_view v;
    REQUIRE(cudnn_view_of(&p, &v, NULL) == ASSAY_OK);
    expect_tensor(&v.tensor[ASSAY_SCALE_X], (int64_t[]){6, 4, 1}, (int64_t[]){4, 1, 1});
    expect_tensor(&v.tensor[ASSAY_SCALE_Y], (int64_t[]){1, 1, 5}, (int64_t[]){5, 5, 1});
    p = problem_of("{op: matmul, dtype: e4m3, x: [2, 1, 4, 8], y: [3, 8, 5], scale_x: row, scale_y: row}");
    EXPECT_EQ(cudnn_view_of(&p, &v, NULL), ASSAY_UNSUPPORTED);
}

TEST(cudnn_view, notes_become_declarations) {
    const assay_problem single = problem_of("{in_channels: 1, out_channels: 1, input: [5], filter: 1}");
    const assay_problem brain = problem_of("{dtype: bf16, in_channels: 1, out_channels: 1, input: [5], filter: 1}");
    EXPECT_EQ(cudnn_declare(&single, (cudnn_notes){.tensor_core = true}).input_bits, 11);
    EXPECT_EQ(cudnn_declare(&brain, (cudnn_notes){.tensor_core = true}).input_bits, 0);
    EXPECT_EQ(cudnn_declare(&brain, (cudnn_notes){.reduced_reduction = true}).partial_bits, 8);
    EXPECT_EQ(cudnn_declare(&single, (cudnn_notes){.winograd = true}).transform, ASSAY_WINOGRAD);
}

TEST(cudnn_view, only_the_documented_layouts_are_taken) {
    static const struct {
        const char *keys;
        assay_status status;
    } rows[] = {{"filter: 3, layout: NHWC-KCYX-NHWK", ASSAY_OK},
                {"filter: 3, layout: NCHW-KYXC-NKHW", ASSAY_OK},
                {"filter: 3, layout: GNHWC-GKYXC-GNHWK, groups: 2", ASSAY_OK},
                {"filter: 1, layout: NHWC-YXKC-NHWK", ASSAY_OK},
                {"filter: 3, layout: NHWC-YXCK-NHWK, direction: backward_bias", ASSAY_OK},
                {"filter: 3, layout: NHWC, dtype: e4m3", ASSAY_OK},
                {"filter: 3, layout: NCHW, dtype: e4m3", ASSAY_UNSUPPORTED},
                {"filter: 3, layout: NHWC-YXCK-NHWK", ASSAY_UNSUPPORTED},
                {"filter: 3, layout: CHWN-CYXK-KHWN, direction: backward_weight", ASSAY_UNSUPPORTED}};
    for (int i = 0; i < LENGTH_OF(rows); i++) {
        char text[256];
        snprintf(text, sizeof text, "{in_channels: 4, out_channels: 4, input: [5, 5], %s}", rows[i].keys);
        const assay_problem p = problem_of(text);
        cudnn_view v;
        EXPECT_THAT(cudnn_view_of(&p, &v, NULL) == rows[i].status, "%s", text);
    }
}

TEST(cudnn_view, a_run_time_fusion_engine_is_not_given_what_the_guide_rules_out) {
    static const struct {
        const char *keys;
        assay_status status;
    } rows[] = {
        {"input: [5, 5], filter: 3, in_channels: 4, out_channels: 4, dtype: i8, layout: NHWC", ASSAY_OK},
        {"input: [5, 5], filter: 3, in_channels: 4, out_channels: 4, dtype: i8, layout: NCHW", ASSAY_UNSUPPORTED},
        {"input: [5, 5], filter: 3, in_channels: 4, out_channels: 4, dtype: f16, layout: NCHW", ASSAY_OK},
        {"input: [5], filter: 3, in_channels: 4, out_channels: 4, batch: 2, direction: backward_data, strides: {out: "
         "[0, 0, 0]}",
         ASSAY_UNSUPPORTED},
        {"op: matmul, x: [16, 32], y: [32, 24], strides: {out: [48, 1]}", ASSAY_OK},
        {"op: matmul, x: [16, 32], y: [32, 1]", ASSAY_OK},
        {"op: matmul, x: [3, 16, 32], y: [32, 24]", ASSAY_OK},
        {"op: matmul, x: [1, 32], y: [32, 1], beta: 1", ASSAY_OK},
        {"op: matmul, x: [16, 32], y: [32, 24], strides: {x: [0, 1]}", ASSAY_UNSUPPORTED},
        {"op: matmul, x: [16, 32], y: [32, 24], strides: {out: [48, 2]}", ASSAY_UNSUPPORTED}};
    for (int i = 0; i < LENGTH_OF(rows); i++) {
        char text[256];
        snprintf(text, sizeof text, "{%s}", rows[i].keys);
        const assay_problem p = problem_of(text);
        cudnn_view v;
        REQUIRE(cudnn_view_of(&p, &v, NULL) == ASSAY_OK);
        EXPECT_THAT(cudnn_check_engine(&p, &v, true, NULL) == rows[i].status, "%s", text);
    }
}

static assay_status offer_to_prebuilt_engine(const char *text) {
    const assay_problem p = problem_of(text);
    cudnn_view v;
    EXPECT_EQ(cudnn_view_of(&p, &v, NULL), ASSAY_OK);
    return cudnn_check_engine(&p, &v, false, NULL);
}

TEST(cudnn_view, a_prebuilt_engine_gets_a_1_by_1_addend_only_in_memory_of_its_own) {
    EXPECT_EQ(offer_to_prebuilt_engine("{op: matmul, x: [3, 1, 8], y: [3, 8, 1], beta: 1}"), ASSAY_UNSUPPORTED);
    EXPECT_EQ(offer_to_prebuilt_engine("{op: matmul, x: [3, 1, 8], y: [3, 8, 1], beta: 1, addend: true}"), ASSAY_OK);
    EXPECT_EQ(offer_to_prebuilt_engine("{op: matmul, x: [1, 8], y: [8, 2], beta: 1}"), ASSAY_OK);
}

TEST(declarations, the_libraries_declare_what_nvidia_does_not_promise_and_no_more) {
    static const struct {
        const char *keys;
        int accumulator_bits;
        bool cudnn_rounds, cublaslt_rounds;
    } rows[] = {{"dtype: e4m3", 14, false, false},
                {"dtype: f16", 0, false, false},
                {"dtype: f16, beta: 1", 0, true, true},
                {"dtype: bf16, bias: true", 0, false, true},
                {"dtype: bf16, activation: gelu_tanh", 0, false, true},
                {"dtype: f16, out_dtype: f32, beta: 1, bias: true", 0, false, false}};
    for (int i = 0; i < LENGTH_OF(rows); i++) {
        char text[256];
        snprintf(text, sizeof text, "{op: matmul, x: [4, 4], y: [4, 4], %s}", rows[i].keys);
        const assay_problem p = problem_of(text);
        const assay_declaration by_cudnn = cudnn_declare(&p, (cudnn_notes){0});
        const assay_declaration by_cublaslt = lt_declare(&p, 1, false);
        EXPECT_EQ(by_cudnn.accumulator_bits, rows[i].accumulator_bits);
        EXPECT_EQ(by_cublaslt.accumulator_bits, rows[i].accumulator_bits);
        EXPECT_EQ(by_cudnn.rounds_before_adding, rows[i].cudnn_rounds);
        EXPECT_EQ(by_cublaslt.rounds_before_adding, rows[i].cublaslt_rounds);
    }
}

TEST(product, a_broadcast_gradient_joins_its_batch_to_the_sum) {
    assay_problem p = problem_of("{op: matmul, direction: backward_y, x: [7, 2, 3], y: [3, 5]}");
    product joined;
    REQUIRE(product_of(&p, &joined, NULL) == ASSAY_OK);
    const matrix a = joined.matrix[PRODUCT_A];
    EXPECT(a.rows == 3 && a.columns == 14 && joined.matrix[PRODUCT_B].rows == 14 && joined.batch == 1);
    p = problem_of("{op: matmul, direction: backward_x, x: [2, 3], y: [7, 3, 5]}");
    EXPECT_EQ(product_of(&p, &joined, NULL), ASSAY_UNSUPPORTED);
}

TEST(product, a_batch_with_two_strides_takes_several_calls) {
    const assay_problem p = problem_of("{op: matmul, dtype: f16, x: [4, 1, 2, 3], y: [6, 3, 5], offset: {y: 4}}");
    product calls;
    REQUIRE(product_of(&p, &calls, NULL) == ASSAY_OK);
    EXPECT(calls.batch == 6 && calls.calls == 4 && calls.matrix[PRODUCT_A].group_stride == 0);
    EXPECT_EQ(product_offset(&calls, PRODUCT_A, 3), 36);
    EXPECT_EQ(product_alignment(&p, &calls, PRODUCT_A), 4);
    EXPECT_EQ(product_alignment(&p, &calls, PRODUCT_B), 8);
}

TEST(cublaslt_view, a_result_by_rows_swaps_the_operands_and_their_scales) {
    const assay_problem p = problem_of("{op: matmul, dtype: e4m3, x: [8, 640], y: [256, 640], transpose_y: true, "
                                       "scale_x: [1, 128], scale_y: [128, 128]}");
    lt_view v;
    REQUIRE(lt_view_of(&p, &v, NULL) == ASSAY_OK);
    EXPECT(v.of[LT_A].slot == ASSAY_Y && v.scale[LT_A].mode == LT_128X128 && v.scale[LT_B].mode == LT_1X128);
    expect_tensor(&v.scale[LT_A].to, (int64_t[]){2, 8}, (int64_t[]){8, 1});
    expect_tensor(&v.scale[LT_B].to, (int64_t[]){8, 5}, (int64_t[]){1, 8});
}

#define NVFP4                                                                                                          \
    "op: matmul, dtype: {x: e2m1, y: e2m1, scale_x: e4m3, scale_y: e4m3, out: bf16}, transpose_y: true, "              \
    "scale_x: [1, 16], scale_y: [1, 16], "

TEST(cudnn_view, tiled_scales_are_padded_and_run_along_the_sum) {
    const assay_problem p = problem_of("{" NVFP4 "scale_layout: tiled, x: [2, 130, 96], y: [2, 8, 96]}");
    cudnn_view v;
    REQUIRE(cudnn_view_of(&p, &v, NULL) == ASSAY_OK);
    EXPECT(v.is_tiled[ASSAY_SCALE_X] && v.is_tiled[ASSAY_SCALE_Y] && !v.is_tiled[ASSAY_X]);
    expect_tensor(&v.tensor[ASSAY_SCALE_X], (int64_t[]){2, 256, 8}, (int64_t[]){2048, 8, 1});
    expect_tensor(&v.tensor[ASSAY_SCALE_Y], (int64_t[]){2, 8, 128}, (int64_t[]){1024, 1, 8});
}

TEST(cudnn_view, an_addend_and_an_output_scale_have_the_rank_of_the_result) {
    assay_problem p = problem_of("{op: matmul, x: [3, 4, 8], y: [8, 5], addend: true, beta: 1, scale_out: tensor, "
                                 "strides: {addend: [5, 0, 1]}}");
    cudnn_view v;
    REQUIRE(cudnn_view_of(&p, &v, NULL) == ASSAY_OK);
    expect_tensor(&v.tensor[ASSAY_ADDEND], (int64_t[]){3, 1, 5}, (int64_t[]){5, 5, 1});
    EXPECT(v.tensor[ASSAY_SCALE_OUT].rank == 3 && assay_elements(&v.tensor[ASSAY_SCALE_OUT]) == 1);
    p = problem_of("{batch: 2, groups: 3, in_channels: 6, out_channels: 6, input: [5], filter: 1, addend: true, "
                   "beta: 1, scale_out: tensor, layout: GNWC-GKXC-GNWK}");
    REQUIRE(cudnn_view_of(&p, &v, NULL) == ASSAY_OK);
    expect_tensor(&v.tensor[ASSAY_ADDEND], (int64_t[]){2, 2, 1, 5}, (int64_t[]){10, 1, 10, 2});
    EXPECT_EQ(v.tensor[ASSAY_SCALE_OUT].rank, 4);
    EXPECT_EQ(cudnn_view_offset(&p, &v, ASSAY_ADDEND, 2), 160);
    EXPECT_EQ(cudnn_view_offset(&p, &v, ASSAY_SCALE_OUT, 2), 0);
}

TEST(cublaslt_view, tiled_scales_stay_in_place_and_an_output_scale_is_copied) {
    assay_problem p = problem_of("{" NVFP4 "scale_layout: tiled, x: [16, 64], y: [32, 64]}");
    lt_view v;
    REQUIRE(lt_view_of(&p, &v, NULL) == ASSAY_OK);
    EXPECT(v.scale[LT_A].mode == LT_NVFP4 && v.scale[LT_A].slot == ASSAY_SCALE_Y && v.scale_bytes == 0);
    p = problem_of("{op: matmul, dtype: e4m3, out_dtype: e4m3, x: [16, 16], y: [16, 16], scale_out: tensor}");
    REQUIRE(lt_view_of(&p, &v, NULL) == ASSAY_OK);
    EXPECT(v.scale[LT_D].mode == LT_SCALAR && v.scale[LT_D].slot == ASSAY_SCALE_OUT && v.scale_bytes > 0);
}

static void expect_declined(const char *text, const char *reason) {
    const assay_problem p = problem_of(text);
    lt_view v;
    assay_error error = {""};
    EXPECT_EQ(p.groups ? grouped_view_of(&p, &v, &error) : lt_view_of(&p, &v, &error), ASSAY_UNSUPPORTED);
    EXPECT_THAT(strstr(error.message, reason), "%s: %s", text, error.message);
}

TEST(cublaslt_view, declines_what_the_library_would_misread) {
    expect_declined("{" NVFP4 "x: [16, 64], y: [32, 64]}", "with tiled scales");
    expect_declined("{" NVFP4 "scale_layout: tiled, x: [2, 16, 64], y: [2, 32, 64]}", "one matrix");
    expect_declined("{op: matmul, dtype: e4m3, x: [16, 64], y: [64, 16], scale_x: [1, 32], scale_layout: tiled}",
                    "one e8m0 for each 32");
    expect_declined("{op: matmul, dtype: bf16, x: [8, 8], y: [8, 8], scale_out: tensor}", "for an fp8 result");
    expect_declined("{op: matmul, x: [8, 8], y: [8, 8], addend: true, beta: 1, strides: {addend: [1, 8]}}", "order");
    expect_declined("{op: matmul, x: [8, 8], y: [2, 8, 8], group_rows: [3, 5], bias: true}", "no scales, bias");
    expect_declined("{op: matmul, dtype: bf16, x: [8, 16], y: [2, 16, 4], group_rows: [4, 4]}", "16 bytes");
}
