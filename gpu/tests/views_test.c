/* What the libraries are told of a problem. */
#include "../cublaslt/view.h"
#include "../cudnn/view.h"
#include "testkit.h"
#include <assay/cases.h>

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

TEST(product, a_broadcast_gradient_joins_its_batch_to_the_sum) {
    assay_problem p = problem_of("{op: matmul, direction: backward_y, x: [7, 2, 3], y: [3, 5]}");
    product joined;
    REQUIRE(product_of(&p, &joined, NULL) == ASSAY_OK);
    EXPECT(joined.a.rows == 3 && joined.a.columns == 14 && joined.b.rows == 14 && joined.batch == 1);
    p = problem_of("{op: matmul, direction: backward_x, x: [2, 3], y: [7, 3, 5]}");
    EXPECT_EQ(product_of(&p, &joined, NULL), ASSAY_UNSUPPORTED);
}

TEST(product, a_batch_with_two_strides_takes_several_calls) {
    const assay_problem p = problem_of("{op: matmul, dtype: f16, x: [4, 1, 2, 3], y: [6, 3, 5], offset: {y: 4}}");
    product calls;
    REQUIRE(product_of(&p, &calls, NULL) == ASSAY_OK);
    EXPECT(calls.batch == 6 && calls.calls == 4 && calls.a.group_stride == 0);
    EXPECT_EQ(product_offset(&calls, 0, 3), 36);
    EXPECT_EQ(product_alignment(&p, &calls, 0), 4);
    EXPECT_EQ(product_alignment(&p, &calls, 1), 8);
}

TEST(cublaslt_view, a_result_by_rows_swaps_the_operands_and_their_scales) {
    const assay_problem p = problem_of("{op: matmul, dtype: e4m3, x: [8, 640], y: [256, 640], transpose_y: true, "
                                       "scale_x: [1, 128], scale_y: [128, 128]}");
    lt_view v;
    REQUIRE(lt_view_of(&p, &v, NULL) == ASSAY_OK);
    EXPECT(v.slot[0] == ASSAY_Y && v.scaling[0] == LT_128X128 && v.scaling[1] == LT_1X128);
    expect_tensor(&v.scale_to[0], (int64_t[]){2, 8}, (int64_t[]){8, 1});
    expect_tensor(&v.scale_to[1], (int64_t[]){8, 5}, (int64_t[]){1, 8});
}
