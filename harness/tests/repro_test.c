/* `assay repro`. conformance/tests/python/test_offline.py runs the programs that it writes. */
#include "../src/repro/confirm.h"
#include "mock.h"
#include <assay/arithmetic.h>
#include <assay/cases.h>

TEST(repro, each_fault_gets_one_folder_with_its_smallest_case) {
    assay_enter_scratch("repro_faults");
    assay_write_file("t.yaml", "defaults: {op: matmul}\n"
                               "cases: [{name: big, x: [13, 90], y: [90, 2]}, {name: small, x: [13, 5], y: [5, 3]}]\n");
    EXPECT_EXIT(1, "6 results", MOCK "right,wrong,error --out r");
    EXPECT_EXIT(0, "2 faults", "assay repro r --out f");
    EXPECT_OUTPUT("README.md got.npy problem.json repro.py want.npy wrong.npy x.npy y.npy ",
                  "LC_ALL=C ls f/1-wrong-matmul-forward | tr '\\n' ' '");
    EXPECT_EXIT(0, "39 of 39 elements of `got.npy` are wrong", "cat f/1-*/README.md");
    EXPECT_EXIT(0, "x: [13, 5]", "grep -A4 'Smallest case' f/2-error-*/README.md");
    EXPECT_EXIT(0, "- device: Mock H100", "cat f/1-*/README.md");
    EXPECT_EXIT(0, "x: [13, 90]",
                "assay repro r --filter '*/big/*' --out big && grep -A4 'Smallest case' big/1-*/README.md");
    EXPECT_EXIT(2, "f is not empty", "assay repro r --out f");
    EXPECT_EXIT(3, "none of the run's 6 results", "assay repro r --filter nothing --out none");
}

TEST(repro, with_expectations_only_the_new_faults_get_a_folder) {
    enter_mock(__func__);
    assay_write_file("k.yaml", "known: [{case: '*', status: memory}, {case: '*', variant: error}]");
    EXPECT_EXIT(0, "1 fault", MOCK "strays+wrong,error --out r >/dev/null; assay repro r --expect k.yaml --out f");
    EXPECT_OUTPUT("1-wrong-matmul-forward\n", "ls f");
}

TEST(repro, a_crash_leaves_its_inputs) {
    enter_mock("repro_crash");
    EXPECT_EXIT(0, "1 fault", MOCK "right,crash --out r; assay repro r --out f");
    EXPECT_OUTPUT("README.md problem.json want.npy x.npy y.npy ", "LC_ALL=C ls f/1-crash-* | tr '\\n' ' '");
}

TEST(repro, a_failure_that_does_not_come_again_gets_a_report_and_no_tensors) {
    enter_mock("repro_gone");
    EXPECT_EXIT(3, "1 of them could not be repeated",
                MOCK "crash --out r; sed -i 's/--seed 0/--option rows=99/' r/results.jsonl; assay repro r --out f");
    EXPECT_OUTPUT("README.md\n", "ls f/1-*");
    EXPECT_EXIT(0, "This folder has no tensors", "cat f/1-*/README.md");
}

TEST(repro, a_stored_command_runs_no_shell) {
    enter_mock("repro_shell");
    EXPECT_EXIT(3, "no command that repeats it",
                MOCK "crash --out r; sed -i 's/--seed 0/--seed $(touch ran)/' r/results.jsonl; assay repro r --out f");
    EXPECT_EXIT(0, "", "test ! -e ran");
}

TEST(repro, an_offline_failure_comes_from_its_stored_output) {
    assay_enter_scratch("repro_offline");
    EXPECT_EXIT(0, "1 fault",
                "assay export --case '{op: matmul, x: [2, 5], y: [5, 3]}' --out 'my vectors' && "
                "$BUILD/tests/seeded_runner 'my vectors' --variant negates-its-result; "
                "assay verify 'my vectors' --out r; assay repro r --out f");
    EXPECT_EXIT(0, "", "cmp f/1-*/got.npy my*/outputs/0-0-*.npy");
}

typedef struct {
    const char *yaml, *variant, *words; /* the words, or why there are none */
} filling;

static void expect_words(const filling *rows, int count,
                         assay_status (*fill_in)(const assay_problem *, const char *, assay_confirm_words *,
                                                 assay_error *)) {
    for (const filling *row = rows; row < rows + count; row++) {
        assay_table table = {0};
        assay_error error;
        REQUIRE_THAT(assay_table_parse_case(&table, "t", row->yaml, &error) == ASSAY_OK, "%s", error.message);
        const assay_problem problem = assay_case_problem(table.cases);
        assay_confirm_words words;
        EXPECT_TEXT(fill_in(&problem, row->variant, &words, &error) == ASSAY_OK ? words.text : error.message,
                    row->words);
        assay_table_free(&table);
    }
}

#define CONV "{batch: 2, in_channels: 8, out_channels: 8, "

/* The first rows are findings, whose arguments gpu/confirm/findings.txt has too. */
TEST(repro, cudnns_program_gets_the_case_as_its_arguments) {
    static const filling rows[] = {
        {CONV "direction: backward_weight, input: [8, 8], filter: 3, stride: 2, padding: same}", "engine1",
         "engine=1 direction=2 n=2 c=8 k=8 h=8 y=3 sh=2 ah=1 w=8 x=3 sw=2 aw=1"},
        {CONV "direction: backward_weight, input: [40], filter: 4, padding: [[0, 3]]}", "engine4",
         "engine=4 direction=2 n=2 c=8 k=8 w=40 x=4 aw=3"},
        {CONV "input: [6, 6], filter: 3, layout: NHWC-YXCK-NHWK}", "engine0",
         "engine=0 n=2 c=8 k=8 h=6 y=3 w=6 x=3 last=1 strides1=1,8,0,192,64"},
        {CONV "input: [6, 6], filter: 3, dtype: i8, out_dtype: i32, layout: NHWC}", "engine28",
         "engine=28 n=2 c=8 k=8 h=6 y=3 w=6 x=3 type=4 last=1"},
        {CONV "input: [6, 6], filter: 3, bias: true, offset: {bias: 1}}", "engine33",
         "engine=33 n=2 c=8 k=8 h=6 y=3 w=6 x=3 offset3=1 bias=1"},
        {CONV "input: [6], filter: 1}", "engine7-k2=1-k13=-1", "engine=7 knobs=2=1,13=-1 n=2 c=8 k=8 w=6"},
        {CONV "input: [6], filter: 1}", "engine7-default", "engine=7 knobs= n=2 c=8 k=8 w=6"},
        {"{op: matmul, x: [1, 1], y: [1, 1], beta: 2}", "engine0", "engine=0 matmul=1 last=1 beta=2"},
        {"{op: matmul, x: [3, 16, 32], y: [32, 24]}", "engine0",
         "engine=0 matmul=1 batch=3 w=48 c=32 k=24 last=1 strides1=1,24,0,0,0"},
        {CONV "direction: backward_bias, groups: 2, input: [1, 4, 5], filter: [1, 2, 2], dtype: bf16}", "engine1",
         "engine=1 direction=3 n=2 g=2 k=4 d=1 h=3 w=4 type=2"},
        {CONV "input: [2, 2, 2, 2], filter: 1}", "engine0", "it has no more than 3 spatial axes"},
        {"{op: matmul, x: [2, 2], y: [2, 2], scale_x: row}", "engine0", "it has only alpha, beta, a bias and a ReLU"},
    };
    expect_words(rows, ASSAY_COUNT(rows), assay_cudnn_words);
}

TEST(repro, cublaslts_program_gets_the_case_and_the_configuration) {
    static const filling rows[] = {
        {"{op: matmul, dtype: bf16, out_dtype: f32, x: [128, 1032], y: [128, 1032], transpose_y: true}",
         "algo66-tile7-stages35-custom2-cluster7-split16-compute",
         "m=128 n=128 k=1032 type=1 wide=1 algo=66 tile=7 stages=35 custom=2 cluster=7 split=16 scheme=2 swapped=1"},
        {"{op: matmul, dtype: bf16, x: [1, 8], y: [8, 8]}", "algo66-split2-inplace",
         "m=8 n=1 k=8 ta=0 type=1 algo=66 split=2 scheme=1 swapped=1"},
        {"{op: matmul, layout: column_major, x: [2, 3], y: [3, 4], strides: {x: [1, 8]}, alpha: 0.5}", "algo0",
         "m=2 n=4 k=3 ta=0 ld0=8 algo=0 alpha=0.5"},
        {"{op: matmul, dtype: f16, x: [5, 2, 3], y: [3, 4], bias: true}", "algo24-split2-output",
         "m=4 n=2 k=3 batch=5 ta=0 apart0=0 type=2 algo=24 split=2 scheme=4 swapped=1 bias=1"},
        {"{op: matmul, dtype: e4m3, x: [2, 2], y: [2, 2]}", "algo1", "it has no e4m3"},
        {"{op: matmul, x: [2, 2], y: [2, 2]}", "algo1-; rm", "it has no such variant"},
    };
    expect_words(rows, ASSAY_COUNT(rows), assay_cublaslt_words);
}
