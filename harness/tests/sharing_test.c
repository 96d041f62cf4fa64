/* Workers that take turns at one device. */
#include "mock.h"

#define SHARING "assay run many.yaml --backend $BUILD/tests/mock_sharing.so --option variants="

/* The mock misbehaves on the 120 cases `many`, and with `rows=3` on the 2 cases `few`, which come late among those. */
static void enter_many_cases(const char *name) {
    assay_enter_scratch(name);
    EXPECT_EXIT(
        0, "",
        "{ echo 'defaults: {op: matmul, layout: [row_major, column_major]}'; echo cases:; for n in $(seq 60); do "
        "echo \"  - {name: many-$n, x: [13, 5], y: [5, $n]}\"; "
        "[ $n != 45 ] || echo '  - {name: few, x: [3, 5], y: [5, 4]}'; done; } >many.yaml");
}

TEST(sharing, workers_never_run_small_cases_together) {
    enter_many_cases(__func__);
    EXPECT_EXIT(0, "122 passed", SHARING "alone");
    EXPECT_OUTPUT("3\n", "ls ran-* | wc -l");
    EXPECT_EXIT(0, "", "[ ! -e overlapped ]");
    EXPECT_OUTPUT("0\n", "cut -d' ' -f2 workers | sort -u");
    EXPECT_OUTPUT("", LIVE_WORKERS);
}

TEST(sharing, large_cases_share_a_turn) {
    assay_enter_scratch(__func__);
    EXPECT_EXIT(0, "",
                "{ echo cases:; for n in $(seq 10 49); do "
                "echo \"  - {name: long-$n, op: matmul, x: [13, 410$n], y: [410$n, 1]}\"; done; } >many.yaml");
    EXPECT_EXIT(0, "40 passed", SHARING "alone --checks signs,wide");
    EXPECT_EXIT(0, "", "[ -e overlapped ]");
}

TEST(sharing, jobs_of_1_is_one_process_and_gives_the_same_results) {
    enter_many_cases(__func__);
    EXPECT_EXIT(1, "120 failed", SHARING "alone,wrong --jobs 1 --out one");
    EXPECT_OUTPUT("1\n", "ls ran-* | wc -l");
    EXPECT_EXIT(1, "120 failed", SHARING "alone,wrong --out three");
    EXPECT_EXIT(0, "", "sort one/results.jsonl >a; sort three/results.jsonl | cmp - a");
}

TEST(sharing, a_crash_or_a_hang_in_one_turn_blames_nobody_who_waits) {
    enter_many_cases(__func__);
    EXPECT_EXIT(1, "120 passed, 2 failed",
                SHARING "right,crash,hang --option rows=3 --checks signs --timeout 0.5 --out o");
    EXPECT_OUTPUT("2 2 362\n",
                  "echo $(for s in crash timeout pass; do grep -c '\"status\":\"'$s o/results.jsonl; done)");
    EXPECT_OUTPUT("", LIVE_WORKERS);
}

TEST(sharing, each_worker_runs_stretches_of_neighbouring_cases) {
    enter_many_cases(__func__);
    EXPECT_EXIT(0, "122 passed", SHARING "alone");
    EXPECT_OUTPUT("3\n", "ls columns-* | wc -l");
    EXPECT_EXIT(0, "",
                "awk '$1 != last && $1 != last + 1 { jumps++ } { last = $1 } END { exit jumps > 20 }' columns-*");
}

TEST(sharing, a_case_that_runs_out_of_memory_runs_again_alone) {
    enter_many_cases(__func__);
    EXPECT_EXIT(0, "122 passed", SHARING "alone+needs-room");
    EXPECT_EXIT(0, "", "[ -e crowded ]");
    EXPECT_OUTPUT("", LIVE_WORKERS);
}

TEST(sharing, a_case_that_runs_out_of_time_runs_again_alone) {
    enter_many_cases(__func__);
    EXPECT_EXIT(0, "122 passed", SHARING "alone+waits-for-room --timeout 0.5");
    EXPECT_EXIT(0, "", "[ -e crowded ]");
}

TEST(sharing, a_case_that_is_too_large_alone_is_still_skipped) {
    enter_many_cases(__func__);
    EXPECT_EXIT(3, "120 passed", SHARING "greedy --option rows=3 --out o");
    EXPECT_OUTPUT("2 122\n", "echo $(grep -c skipped o/results.jsonl) $(wc -l <o/results.jsonl)");
}

TEST(sharing, a_device_that_admits_one_process_runs_every_case) {
    enter_many_cases(__func__);
    EXPECT_EXIT(0, "122 passed", "touch exclusive; " SHARING "alone");
    EXPECT_OUTPUT("1\n", "ls ran-* | wc -l");
}

TEST(sharing, a_short_run_starts_no_other_process) {
    enter_many_cases(__func__);
    EXPECT_EXIT(0, "8 passed", SHARING "alone --filter 'many/many-[1-4]/*'");
    EXPECT_OUTPUT("1\n", "wc -l <workers");
}
