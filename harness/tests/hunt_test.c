#include "../src/hunt/known.h"
#include "mock.h"
#include <stdio.h>
#include <string.h>

#define HUNT                                                                                                           \
    "assay hunt --backend $BUILD/tests/mock.so --op matmul --dtype f32 --max-gflop 0.0002 --out o --option rows=8 "

TEST(hunt, finds_nothing_in_a_right_kernel) {
    assay_enter_scratch(__func__);
    const assay_shell_result result = assay_shell("assay hunt --backend host --seconds 1 --max-gflop 0.0005");
    EXPECT_EQ(result.code, 0);
    EXPECT_CONTAINS(result.output, "0 faults, and 0 that");
}

TEST(hunt, a_hang_that_outlasts_it_is_reported_and_no_later_variant_is_waited_for) {
    assay_enter_scratch(__func__);
    assay_write_file("hold", "");
    EXPECT_EXIT(1, "1. timeout in matmul forward: hangs in run, on hang",
                HUNT "--option variants=hang,waits --seconds 1 --timeout 1");
    EXPECT_EXIT(1, "", "test -e waiting");
}

TEST(hunt, a_failure_that_does_not_repeat_is_reported_and_fails_the_hunt) {
    assay_enter_scratch(__func__);
    const assay_shell_result result = assay_shell(HUNT "--option variants=once --seconds 2");
    EXPECT_EQ(result.code, 1);
    EXPECT_CONTAINS(result.output,
                    "1. crash in matmul forward: crashes in run, on once; not repeated in a fresh worker");
    EXPECT_CONTAINS(result.output, "0 faults, and 1 that a fresh worker did not confirm");
    EXPECT_EXIT(0, "out f32[8,", "assay list o/fault-1.yaml");
}

TEST(hunt, a_signal_ends_it_with_what_it_has_found) {
    assay_enter_scratch(__func__);
    EXPECT_EXIT(143, "1. wrong in matmul forward",
                HUNT "--option variants=wrong --seconds 60 & "
                     "for i in $(seq 1000); do test -e o/fault-1.yaml || sleep 0.02; done; kill $!; wait $!");
}

TEST(hunt, refuses_bad_limits) {
    assay_enter_scratch(__func__);
    EXPECT_CONTAINS(assay_shell("assay hunt --backend host --op pool").output, "--op pool");
    EXPECT_CONTAINS(assay_shell("assay hunt --backend host --dtype f7").output, "--dtype f7");
    EXPECT_EQ(assay_shell("assay hunt --backend host --max-gflop 1e-12").code, 2);
}

TEST(hunt, keeps_an_earlier_hunts_faults) {
    assay_enter_scratch(__func__);
    assay_write_file("fault-1.yaml", "kept");
    EXPECT_EQ(assay_shell("assay hunt --backend host --out .").code, 2);
    EXPECT_TEXT(assay_shell("cat fault-1.yaml").output, "kept");
}

TEST(hunt, finds_nothing_in_a_right_kernel_of_four_bit_formats) {
    assay_enter_scratch(__func__);
    EXPECT_EXIT(0, "0 faults, and 0 that",
                "assay hunt --backend host --dtype u4 --dtype e2m1 --dtype f16 --seconds 1 --max-gflop 0.0005");
}

TEST(hunt, counts_what_the_backend_declines_and_says_why_if_it_takes_nothing) {
    assay_enter_scratch(__func__);
    const assay_shell_result result = assay_shell(HUNT "--option variants=declines --seconds 0.3");
    EXPECT_EQ(result.code, 3);
    EXPECT_CONTAINS(result.output, "problems; of the last it said: ");
    char problems[32], declined[32];
    const char *counts = strstr(result.output, "did not confirm.");
    REQUIRE(counts != NULL);
    REQUIRE(sscanf(counts, "did not confirm. %31s problems, of which the backend declined %31[0-9,]", problems,
                   declined) == 2);
    EXPECT_TEXT(declined, problems);
}

TEST(hunt, runs_a_variant_that_compiles_only_when_asked) {
    assay_enter_scratch(__func__);
    EXPECT_EXIT(3, "the backend took none", HUNT "--option variants=compiled --seconds 0.3");
    EXPECT_EXIT(0, "0 faults", HUNT "--option variants=compiled --seconds 0.5 --variants all");
}

TEST(hunt, an_entry_knows_a_failure_by_the_id_that_its_problem_would_get) {
    assay_enter_scratch(__func__);
    assay_write_file("t.yaml", "cases: [{name: other, op: matmul, x: [3, 5], y: [5, 4]}]");
    assay_write_file("k.yaml", "known: [{case: '*/forward/f32/*', variant: wrong, status: wrong, reason: an old one}]");
    assay_write_file("f16.yaml", "known: [{case: '*/forward/f16/*', variant: wrong}]");
    const assay_shell_result result =
        assay_shell(HUNT "--option rows=0 --option variants=wrong --seconds 0.5 --expect k.yaml t.yaml");
    EXPECT_EQ(result.code, 0);
    EXPECT_CONTAINS(result.output, ": an old one");
    EXPECT_EXIT(1, "", "test -e o/fault-1.yaml");
    EXPECT_EXIT(1, "1. wrong", HUNT "--option rows=0 --option variants=wrong --seconds 0.5 --expect f16.yaml t.yaml");
    EXPECT_EXIT(2, "reads files only for --expect", HUNT "t.yaml");
}

#define BRACKETED "--option rows=0 --option 'variants=wrong+tile[8]' t.yaml --expect "

TEST(hunt, globs_match_as_they_do_in_a_run) {
    assay_enter_scratch(__func__);
    assay_write_file("t.yaml", "cases: [{name: other, op: matmul, x: [3, 5], y: [5, 4]}]");
    assay_write_file("bare.yaml", "known: [{case: '*', variant: 'wrong+tile[8]'}]");
    assay_write_file("escaped.yaml", "known: [{case: '*', variant: 'wrong+tile[[]8]', reason: an old one}]");
    EXPECT_EXIT(0, "1 known", "assay run --backend $BUILD/tests/mock.so " BRACKETED "escaped.yaml");
    EXPECT_EXIT(0, ": an old one", HUNT "--seconds 0.5 " BRACKETED "escaped.yaml");
    EXPECT_EXIT(1, "1 failed", "assay run --backend $BUILD/tests/mock.so " BRACKETED "bare.yaml");
    EXPECT_EXIT(1, "1. wrong", HUNT "--seconds 0.5 " BRACKETED "bare.yaml");
}

TEST(hunt, its_command_repeats_the_fault_of_a_variant_that_a_run_leaves_out) {
    assay_enter_scratch(__func__);
    EXPECT_EXIT(1, "", HUNT "--option rows=0 --option variants=right,extra+wrong --seconds 0.5 >log");
    EXPECT_EXIT(1, "does not conform", "eval \"$(grep -m1 'assay run' log)\"");
}

TEST(hunt, a_variant_that_is_always_skipped_is_no_pass) {
    assay_enter_scratch(__func__);
    EXPECT_EXIT(3, "greedy was skipped every time",
                HUNT "--option rows=0 --option variants=right,greedy --seconds 0.5");
}

TEST(hunt, a_lost_nan_does_not_speak_for_a_failure_in_another_check) {
    assay_verdict verdict = {0};
    verdict.checks[ASSAY_SPECIAL] = (assay_check_outcome){.ran = true, .outcome = ASSAY_WRONG, .cause = "swallows NaN"};
    verdict.checks[ASSAY_RANGE] = (assay_check_outcome){.ran = true, .outcome = ASSAY_WRONG, .cause = "overflows"};
    assay_verdict_summarise(&verdict);
    assay_failure failures[ASSAY_MAX_FAILURES];
    EXPECT_EQ(assay_list_failures(&verdict, failures), 1);
    EXPECT_TEXT(failures[0].cause, "overflows");
}

TEST(hunt, a_known_cause_in_one_check_excuses_no_other_cause_in_another) {
    assay_suspect seen = {.variant = "kernel"};
    assay_verdict verdict = {0};
    verdict.checks[ASSAY_SIGNS] = (assay_check_outcome){.ran = true, .outcome = ASSAY_WRONG, .cause = "drops terms"};
    verdict.checks[ASSAY_RANGE] = (assay_check_outcome){.ran = true, .outcome = ASSAY_WRONG, .cause = "overflows"};
    assay_verdict_summarise(&verdict);
    assay_failure failures[ASSAY_MAX_FAILURES];
    EXPECT_EQ(assay_list_failures(&verdict, failures), 1);
    seen.failure = failures[0];

    const assay_expectation knows_one = {.causes = (const char *[]){"drops terms", NULL}};
    const assay_expectation knows_both = {.causes = (const char *[]){"drops terms", "overflows", NULL}};
    EXPECT_EQ(assay_entry_admits(&knows_one, &seen), false);
    EXPECT_EQ(assay_entry_admits(&knows_both, &seen), true);
}

#define HUNT_WITH_KNOWN_BETA HUNT "--option rows=0 --expect k.yaml t.yaml --option variants="

static void enter_with_known_beta(const char *scratch) {
    assay_enter_scratch(scratch);
    assay_write_file("t.yaml", "cases: [{name: old, op: matmul, x: [3, 5], y: [5, 4], beta: 2, offset: {x: 1}}]");
    assay_write_file("k.yaml", "known: [{case: 't/old/*', variant: 'on-*', status: wrong, reason: the beta bug}]");
}

TEST(hunt, an_entry_knows_the_fault_that_its_case_shows) {
    enter_with_known_beta(__func__);
    EXPECT_EXIT(0, ": the beta bug", HUNT_WITH_KNOWN_BETA "on-beta --seconds 1");
}

TEST(hunt, a_known_fault_hides_no_other_of_its_variant) {
    enter_with_known_beta(__func__);
    const assay_shell_result result = assay_shell(HUNT_WITH_KNOWN_BETA "on-beta+on-alpha --seconds 2");
    EXPECT_EQ(result.code, 1);
    EXPECT_CONTAINS(result.output, "only when alpha is not 1");
    EXPECT(!strstr(result.output, "only when beta"));
}

TEST(hunt, a_known_case_that_fails_for_a_reason_of_its_own_excuses_no_plainer_failure) {
    enter_with_known_beta(__func__);
    EXPECT_EXIT(1, "1. wrong in matmul forward", HUNT_WITH_KNOWN_BETA "on-beta+on-even-sums --seconds 1");
}

TEST(hunt, an_entry_excuses_only_its_own_variants) {
    enter_with_known_beta(__func__);
    EXPECT_EXIT(1, "on new+on-beta; only when beta is not 0", HUNT_WITH_KNOWN_BETA "on-beta,new+on-beta --seconds 1");
}

TEST(hunt, an_entry_with_properties_excuses_no_failure_that_only_shrinks_to_them) {
    assay_enter_scratch(__func__);
    assay_write_file("t.yaml", "cases: [{name: other, op: matmul, x: [3, 5], y: [5, 4]}]");
    assay_write_file("k.yaml", "known: [{case: '*', has: beta, reason: the beta bug}, {case: '*', has: one-result}]");
    EXPECT_EXIT(0, ": the beta bug", HUNT_WITH_KNOWN_BETA "on-beta --seconds 1");
    EXPECT_EXIT(1, "only when alpha is not 1", HUNT_WITH_KNOWN_BETA "on-beta+on-alpha --seconds 2");
}

TEST(hunt, variants_that_share_a_fault_are_listed_together) {
    assay_enter_scratch(__func__);
    const assay_shell_result result =
        assay_shell(HUNT "--option rows=0 --option variants=on-beta,b+on-beta --seconds 1");
    EXPECT_CONTAINS(result.output, "on on-beta, b+on-beta; only when beta is not 0");
    EXPECT_CONTAINS(result.output, "1 fault, and 0 that");
}

/* The mock can make a variant that is named `unlisted`, so the shrinking needs no list. */
TEST(hunt, shrinks_a_fault_of_a_variant_that_it_asks_for_by_name) {
    assay_enter_scratch(__func__);
    EXPECT_EXIT(1, "1 fault, and 0 that",
                HUNT "--option rows=0 --option variants=right,unlisted+on-beta --seconds 1 --out o");
    EXPECT_EXIT(0, "x: [1, 1], y: [1, 1]", "cat o/fault-1.yaml");
}

TEST(hunt, confirms_a_fault_on_a_device_that_takes_one_process) {
    assay_enter_scratch(__func__);
    assay_write_file("exclusive", "");
    EXPECT_EXIT(1, "1 fault, and 0 that", HUNT "--option rows=0 --option variants=on-beta --seconds 1");
}
