#include "mock.h"
#include <assay/arithmetic.h>

TEST(supervisor, a_crash_an_exit_a_hang_and_an_error_each_cost_one_result) {
    enter_mock("supervisor-deaths");
    EXPECT_EXIT(1, "6 cases: 4 passed, 2 failed", MOCK "crash,right,exits,error,wrong,last --out o");
    EXPECT_ODD("o", "crash:crash right:pass exits:crash error:error wrong:wrong last:pass ");
    EXPECT_OUTPUT("2\n2\n", "grep -c 'died of signal 6' o/results.jsonl; grep -c 'with code 7' o/results.jsonl");
    EXPECT_EXIT(1, "hangs in run", MOCK "hang,right --timeout 1 --filter 't/odd/*/row_major' --out h");
    EXPECT_ODD("h", "hang:timeout right:pass ");
    EXPECT_OUTPUT("", LIVE_WORKERS);
}

TEST(supervisor, a_death_that_does_not_recur_is_unstable) {
    enter_mock("supervisor-once");
    EXPECT_EXIT(1, "--variants prebuilt --case", MOCK "once,right --out o");
    EXPECT_ODD("o", "once:unstable right:pass ");
}

TEST(supervisor, spares_start_only_after_a_death) {
    enter_mock("supervisor-spares");
    EXPECT_EXIT(1, "", MOCK "right,error");
    EXPECT_OUTPUT("1\n", "wc -l <workers; rm workers");
    /* The second worker replays the wrong values. */
    EXPECT_EXIT(1, "", MOCK "right,wrong,error");
    EXPECT_OUTPUT("2\n", "wc -l <workers");
}

TEST(supervisor, a_device_that_admits_one_process_needs_no_spares) {
    enter_mock("supervisor-exclusive");
    EXPECT_EXIT(1, "2 failed", "touch exclusive; " MOCK "crash,crash2,right --out o");
    EXPECT_ODD("o", "crash:crash crash2:crash right:pass ");
}

TEST(supervisor, a_death_that_spoils_the_spares_blames_nobody_else) {
    enter_mock("supervisor-poison");
    EXPECT_EXIT(1, "2 failed", MOCK "crash,poisons-others,right --out o");
    EXPECT_ODD("o", "crash:crash poisons-others:crash right:pass ");
}

TEST(supervisor, a_dead_device_is_no_verdict_and_names_the_case_in_hand) {
    static const char *const faults[][2] = {{"kills-device", "cannot run even a trivial case"},
                                            {"removes-device", "did not start: there is no device"},
                                            {"jams-device", "fails a case that passed earlier"},
                                            {"loses-device", "fails a case that passed earlier"}};
    for (int i = 0; i < ASSAY_COUNT(faults); i++) {
        enter_mock("supervisor-dead");
        EXPECT_EXIT(3, faults[i][1], MOCK "crash,%s,right --out o", faults[i][0]);
        EXPECT_OUTPUT("6\n6\n", "wc -l <o/results.jsonl; grep -c '\"pass\"' o/results.jsonl");
        EXPECT_EXIT(0, "no verdict", "cat o/report.md");
        EXPECT_EXIT(0, "t/odd/forward/f32/row", "grep 'case in hand' o/report.md");
        EXPECT_OUTPUT("", LIVE_WORKERS);
    }
}

TEST(supervisor, an_error_that_spoils_its_worker_is_charged_to_one_variant) {
    enter_mock("supervisor-spoilt");
    EXPECT_EXIT(1, "", MOCK "right,spoils-worker,next --out o");
    EXPECT_ODD("o", "right:pass spoils-worker:error next:skipped ");
    EXPECT_OUTPUT("6\n", "grep t/after o/results.jsonl | grep -c '\"pass\"'");
}

TEST(supervisor, a_backend_that_does_not_start_is_no_verdict_and_a_refused_option_is_bad_usage) {
    enter_mock("supervisor-start");
    EXPECT_EXIT(2, "mock has no option colour", MOCK "right --option colour=red --out o");
    EXPECT_EXIT(3, "there is no device", "touch absent; " MOCK "right --out o");
    EXPECT_EXIT(3, "did not start", "echo text >bad.so; assay run t.yaml --backend bad.so --out o");
    EXPECT_EXIT(1, "", "test -e o");
}

TEST(supervisor, jobs_give_the_results_of_one_worker) {
    enter_mock("supervisor-jobs");
    EXPECT_EXIT(1, "", MOCK "right,crash,wrong --out one");
    EXPECT_EXIT(1, "", MOCK "right,crash,wrong --out three --jobs 3");
    EXPECT_EXIT(0, "", "sort one/results.jsonl >a; sort three/results.jsonl | cmp - a");
    EXPECT_OUTPUT("0\n1\n2\n", "cut -d' ' -f2 workers | sort -u");
    EXPECT_OUTPUT("", LIVE_WORKERS);
}

TEST(supervisor, in_process_gives_the_same_results_and_never_passes_on_exit) {
    enter_mock("supervisor-in-process");
    EXPECT_EXIT(1, "", MOCK "right,wrong,error --timeout 0 --out a");
    EXPECT_EXIT(1, "", MOCK "right,wrong,error --timeout 0 --out b --in-process");
    EXPECT_EXIT(0, "", "cmp a/results.jsonl b/results.jsonl");
    EXPECT_EXIT(3, "called exit(0)", MOCK "quits --out c --in-process");
}

TEST(supervisor, variants_are_chosen_by_word_index_or_glob) {
    static const char *const choices[][2] = {{"prebuilt", "a1:pass crash:crash a2:pass "},
                                             {"all", "a1:pass compiled:pass crash:crash a2:pass "},
                                             {"-1", "a1:pass compiled:pass crash:crash a2:pass "},
                                             {"first", "a1:pass "},
                                             {"0", "a1:pass "},
                                             {"2", "crash:crash "},
                                             {"3", "a2:pass "},
                                             {"'a?'", "a1:pass a2:pass "}};
    for (int i = 0; i < 8; i++) {
        enter_mock("supervisor-variants");
        assay_shell(MOCK "declines,a1,compiled,crash,a2 --variants %s --mask 2 --out o", choices[i][0]);
        EXPECT_ODD("o", choices[i][1]);
    }
    EXPECT_EXIT(3, "nothing was checked", MOCK "right --variants 1 --out past");
    EXPECT_EXIT(3, "nothing was checked", MOCK "right --variants rihgt --out misspelt");
}

TEST(supervisor, a_retuned_variant_gets_only_signs_by_default_and_says_so) {
    static const char *const runs[][2] = {{"a,retuned", "not run: it is left to --variants all\n"},
                                          {"a,retuned --variants all", "pass\n"},
                                          {"a,retuned --variants retuned", "pass\n"},
                                          {"a,retuned --checks real", "pass\n"},
                                          {"declines,retuned", "pass\n"}};
    enter_mock("supervisor-retuned");
    for (int i = 0; i < ASSAY_COUNT(runs); i++) {
        EXPECT_EXIT(0, "", MOCK "%s --filter 't/odd/*/row_major' --out o%d", runs[i][0], i);
        EXPECT_OUTPUT(runs[i][1], "sed -nE '/retuned/s/.*\"real\":\"([^\"]*).*/\\1/p' o%d/results.jsonl", i);
    }
    EXPECT_EXIT(1, "retuned+wrong", MOCK "a,retuned+wrong --filter 't/odd/*/row_major' --out w");
}

TEST(supervisor, a_kernel_that_dies_on_ordinary_data_is_not_retuned_by_default) {
    static const char *const runs[][2] = {
        {"crash,crash-retuned,crash2-retuned,crash-b,a-retuned", "crash crash2-retuned crash-b a-retuned\n"},
        {"a,crash-retuned,crash-retuned-more", "a crash-retuned crash-retuned-more\n"},
        {"nan-crash,nan-crash-retuned", "nan-crash nan-crash-retuned\n"},
        {"crash,crash-retuned --variants all", "crash crash-retuned\n"}};
    enter_mock("supervisor-dead-retuned");
    for (int i = 0; i < ASSAY_COUNT(runs); i++) {
        EXPECT_EXIT(1, "1 failed", MOCK "%s --filter 't/odd/*/row_major' --out o%d", runs[i][0], i);
        EXPECT_OUTPUT(runs[i][1], "sed -E 's/.*\"variant\":\"([^\"]*).*/\\1/' o%d/results.jsonl | xargs", i);
    }
}

TEST(supervisor, a_result_says_how_its_variant_is_reached_and_the_default_runs_the_first_choice) {
    static const char *const runs[][2] = {
        {"declines,compiled,a,suggested,by-hand", "compiled:first choice,a:,suggested:suggested,by-hand:set by hand,"},
        {"by-hand,compiled,chosen", "by-hand:set by hand,chosen:first choice,"},
        {"crash,a", "crash:first choice,a:,"},
        {"declines,suggested,a", "suggested:first choice,a:,"},
        {"a,retuned,extra1,extra2", "a:first choice,retuned:,"},
        {"a,extra1,extra2 --variants all", "a:first choice,extra1:,extra2:,"},
        {"a,extra1,extra2 --variants 'extra*'", "extra1:,extra2:,"},
        {"a,extra1,extra2 --variants extra2", "extra2:,"},
        {"a,extra --variants unlisted", "unlisted:set by hand,"},
        {"a --variants unlisted+crash", "unlisted+crash:set by hand,"},
        {"a --variants unlisted+declines", ":,"},
        {"a,b --variants b", "b:,"},
        {"a,b --variants 1", "b:,"}};
    enter_mock("supervisor-origins");
    for (int i = 0; i < ASSAY_COUNT(runs); i++) {
        assay_shell(MOCK "%s --filter 't/odd/*/row_major' --out o%d", runs[i][0], i);
        EXPECT_OUTPUT(runs[i][1],
                      "sed -E 's/.*\"variant\":\"([^\"]*)\",(\"origin\":\"([^\"]*))?.*/\\1:\\3/' o%d/results.jsonl | "
                      "tr '\\n' ,",
                      i);
    }
}

TEST(supervisor, the_run_names_every_device_and_each_result_its_own) {
    enter_mock("supervisor-mixed");
    EXPECT_EXIT(0, "device Mock H100, mocklib", MOCK "right --jobs 2 --out alike");
    EXPECT_OUTPUT("0\n", "grep -c '\"device\"' alike/results.jsonl");
    EXPECT_EXIT(0, "device Mock H100 + Mock A100, mocklib 9.19.1\n", "touch mixed; " MOCK "right --jobs 3 --out o");
    EXPECT_OUTPUT("2\n", "grep -c 't/odd/.*\"device\":\"Mock A100\"' o/results.jsonl");
    EXPECT_OUTPUT("4\n", "grep -c '\"device\":\"Mock H100\"' o/results.jsonl");
}

TEST(supervisor, the_precision_variables_of_nvidias_libraries_are_part_of_the_run) {
    enter_mock("supervisor-variables");
    EXPECT_EXIT(0, "", "NVIDIA_TF32_OVERRIDE=0 CUBLAS_EMULATE_SINGLE_PRECISION=1 " MOCK "right --out o");
    EXPECT_EXIT(0, "\"NVIDIA_TF32_OVERRIDE\": \"0\",\n    \"CUBLAS_EMULATE_SINGLE_PRECISION\": \"1\"",
                "cat o/run.json");
    EXPECT_EXIT(2, "the environment has changed", "NVIDIA_TF32_OVERRIDE=1 " MOCK "right --out o --resume");
}

TEST(supervisor, the_threads_of_a_worker_do_not_spin) {
    enter_mock("supervisor-wait-policy");
    EXPECT_OUTPUT("OMP_WAIT_POLICY=passive\n",
                  "touch hold; env -u OMP_WAIT_POLICY " MOCK
                  "waits >log 2>&1 & until test -e waiting; do sleep 0.02; done; "
                  "tr '\\0' '\\n' </proc/$(tail -n 1 workers | cut -d' ' -f1)/environ | grep ^OMP_WAIT; kill $!; wait");
}

TEST(supervisor, a_forked_child_that_returns_changes_no_result) {
    enter_mock("supervisor-forks");
    EXPECT_EXIT(1, "", MOCK "forks,wrong --timeout 9 --out a");
    EXPECT_ODD("a", "forks:pass wrong:wrong ");
    EXPECT_OUTPUT("12\n", "wc -l <a/results.jsonl");
    EXPECT_EXIT(1, "", MOCK "forks,wrong --timeout 9 --out b --in-process");
    EXPECT_EXIT(0, "", "cmp a/results.jsonl b/results.jsonl");
    EXPECT_EXIT(0, "conforms", MOCK "forks-and-exits --in-process");
}

TEST(supervisor, the_case_in_hand_is_named_in_full) {
    enter_mock("supervisor-long-id");
    EXPECT_EXIT(
        3, "zend/forward/f32/row_major",
        "n=$(printf %%0200d 0); echo \"cases: [{name: ${n}zend, op: matmul, x: [13, 5], y: [5, 4]}]\" >$n.yaml; "
        "assay run $n.yaml --backend $BUILD/tests/mock.so --option variants=kills-device --out o >log");
}

TEST(supervisor, a_device_that_dies_before_anything_has_passed_is_no_verdict) {
    enter_mock("supervisor-dead-at-once");
    EXPECT_EXIT(3, "cannot run even a trivial case", MOCK "kills-device,right --filter 't/odd/*' --out o");
    EXPECT_OUTPUT("0\n", "wc -l <o/results.jsonl");
}

#define LONG_SUM "--case '{op: matmul, x: [4, 40], y: [40, 4]}'"

TEST(supervisor, a_kernel_that_also_fails_the_trivial_case_is_blamed) {
    enter_mock("supervisor-short-sums");
    assay_write_file("long.yaml", "cases: [{name: long, op: matmul, x: [4, 40], y: [40, 4]}]");
    EXPECT_EXIT(1, "7 cases: 1 passed, 6 failed", MOCK "short-sums-crash " LONG_SUM " --out nothing-has-passed");
    EXPECT_ODD("nothing-has-passed", "short-sums-crash:crash ");
    EXPECT_EXIT(1, "7 cases: 1 passed, 6 failed",
                "assay run long.yaml t.yaml --backend $BUILD/tests/mock.so --option variants=short-sums-crash");
    EXPECT_EXIT(1, "6 cases: 0 passed, 6 failed", MOCK "crash --option rows=0 --out always");
    EXPECT_EXIT(1, "", MOCK "short-sums-error+crash --filter 't/odd/*' --out errors");
    EXPECT_ODD("errors", "short-sums-error+crash:crash ");
    EXPECT_OUTPUT("", LIVE_WORKERS);
}

TEST(supervisor, a_resumed_run_gets_past_a_kernel_that_fails_the_trivial_case) {
    enter_mock("supervisor-short-sums-resumed");
    EXPECT_EXIT(1, "", MOCK "short-sums-crash --out whole");
    EXPECT_EXIT(1, "",
                "cp -r whole o; head -n 2 whole/results.jsonl >o/results.jsonl; " MOCK
                "short-sums-crash --out o --resume");
    EXPECT_EXIT(0, "", "cmp o/results.jsonl whole/results.jsonl");
}

TEST(supervisor, a_worker_that_is_killed_from_outside_costs_no_result) {
    static const char *const signals[] = {"KILL", "TERM", "INT", "HUP", "QUIT", "USR1", "XCPU", "ABRT", "STOP"};
    enter_mock("supervisor-killed");
    EXPECT_EXIT(0, "", MOCK "right,waits,last --timeout 1 --out whole");
    for (int i = 0; i < ASSAY_COUNT(signals); i++) {
        EXPECT_EXIT(0, "conforms",
                    "rm -rf o waiting workers; touch hold; env --default-signal " MOCK
                    "right,waits,last --timeout 1 --out o & until test -e waiting; do sleep 0.01; done; "
                    "rm hold; kill -%s $(head -n 1 workers | cut -d' ' -f1); wait $!",
                    signals[i]);
        EXPECT_EXIT(0, "", "cmp o/results.jsonl whole/results.jsonl");
        EXPECT_OUTPUT("", LIVE_WORKERS);
    }
}

TEST(supervisor, workers_that_are_always_killed_give_no_verdict_and_no_blame) {
    enter_mock("supervisor-always-killed");
    EXPECT_EXIT(3, "", MOCK "right,always-killed,last --out o");
    EXPECT_ODD("o", "right:pass always-killed:skipped last:pass ");
    EXPECT_EXIT(0, "", "grep -q 'killed from outside' o/results.jsonl");
    EXPECT_EXIT(0, "conforms", "touch kill-at-start; " MOCK "right");
    EXPECT_EXIT(3, "killed from outside", "touch kill-every-start; " MOCK "right");
}

TEST(supervisor, a_list_of_variants_with_no_end_is_refused) {
    static const char *const runs[] = {"right --option list=ignores-index",
                                       "right --option list=ignores-index --in-process",
                                       "right --option list=ignores-index --variants other",
                                       "declines --option list=ignores-index --variants first",
                                       "compiled --option list=ignores-index",
                                       "crash --option list=ignores-index --option rows=0",
                                       "a,b,c --option list=wraps",
                                       "right --option list=nameless",
                                       "declines --option list=counts",
                                       "crash --option list=counts --option rows=0"};
    enter_mock("supervisor-endless");
    for (int i = 0; i < ASSAY_COUNT(runs); i++)
        EXPECT_EXIT(3, "must return ASSAY_UNSUPPORTED", "timeout 60 " MOCK "%s", runs[i]);
}

TEST(supervisor, a_crash_at_the_end_of_the_list_is_not_charged_to_a_variant) {
    enter_mock("supervisor-overruns");
    EXPECT_EXIT(1, "crashes in variant", MOCK "a,b,c --option list=overruns --filter 't/odd/*' --out o");
    EXPECT_ODD("o", "a:pass b:pass c:pass candidate3:crash ");
}
