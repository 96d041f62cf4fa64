#include "mock.h"

/* Gates the run in o/ on an expectation file of this text. */
#define EXPECT_GATE(code, part, yaml)                                                                                  \
    do {                                                                                                               \
        assay_write_file("e.yaml", yaml);                                                                              \
        EXPECT_EXIT(code, part, "assay report o --expect e.yaml");                                                     \
    } while (0)

TEST(gate, only_a_run_that_checked_something_and_skipped_nothing_exits_0) {
    enter_mock("gate-codes");
    EXPECT_EXIT(0, "conforms", MOCK "right");
    EXPECT_EXIT(1, "does not conform", MOCK "right,wrong");
    EXPECT_EXIT(3, "nothing was checked", MOCK "declines");
    EXPECT_EXIT(3, "2 results were skipped", MOCK "right,greedy");
    EXPECT_EXIT(1, "2 results were skipped", MOCK "wrong,greedy");
    static const char *const empty[] = {"--filter nothing", "--tag nothing", "--mask 0", "--max-gflop 1e-9"};
    for (int i = 0; i < 4; i++) EXPECT_EXIT(3, "matches none of the 6 cases", MOCK "right %s", empty[i]);
    EXPECT_EXIT(3, "cannot write the output", MOCK "right >/dev/full");
}

TEST(gate, a_known_failure_must_match_in_case_variant_status_check_and_environment) {
    enter_mock("gate-known");
    EXPECT_EXIT(1, "", MOCK "right,wrong --out o");
    EXPECT_GATE(0, "conforms", "known: [{case: 't/odd/*'}]");
    EXPECT_GATE(0, "conforms", "known: [{case: ['*odd*row_major', '*odd*column_major'], status: [crash, wrong]}]");
    EXPECT_GATE(0, "conforms",
                "known: [{case: '*', variant: 'wr*', when: {device: '*h100*', mocklib: '9.19.*', backend: mock}}]");
    EXPECT_GATE(1, "", "known: [{case: '*odd*row_major'}]");
    EXPECT_GATE(1, "", "known: [{case: '*', variant: right}]");
    EXPECT_GATE(1, "", "known: [{case: '*', status: crash}]");
    EXPECT_GATE(1, "", "known: [{case: '*', when: {device: '*A100*'}}]");
    EXPECT_GATE(1, "", "known: [{case: '*', when: {device: '*H100*', mocklib: '9.20.*'}}]");
    EXPECT_GATE(1, "", "known: [{case: '*', when: {cudnn: '*'}}]");
    EXPECT_EXIT(1, "", "rm -r o; " MOCK "right,wrong --checks signs --out o");
    EXPECT_GATE(0, "conforms", "known: [{case: '*', check: [special, Signs]}]");
    EXPECT_GATE(1, "", "known: [{case: '*', status: wrong, check: special}]");
    EXPECT_GATE(2, "e.yaml:1", "known: [{case: '*', status: pass}]");
    EXPECT_GATE(2, "did you mean special?", "known: [{case: '*', check: specail}]");
}

TEST(gate, a_known_failure_whose_later_checks_were_skipped_is_no_verdict) {
    enter_mock(__func__);
    assay_write_file("k.yaml", "known: [{case: '*', status: wrong}]");
    EXPECT_EXIT(0, "conforms", MOCK "wrong --expect k.yaml");
    EXPECT_EXIT(3, "checks were skipped on 2 known failures", MOCK "wrong+nan-needs-memory --expect k.yaml");
}

TEST(gate, a_known_stray_write_hides_no_wrong_values_even_in_a_lone_check) {
    enter_mock(__func__);
    assay_write_file("k.yaml", "known: [{case: '*', status: memory}]");
    EXPECT_EXIT(0, "conforms", MOCK "strays --checks signs --expect k.yaml --out old");
    EXPECT_EXIT(1, "drops terms", MOCK "strays+wrong --checks signs --expect k.yaml --out new");
    assay_write_file("wrong.yaml", "known: [{case: '*', status: wrong}]");
    EXPECT_EXIT(1, "writes before", "assay report new --expect wrong.yaml");
    EXPECT_EXIT(0, "conforms", "assay expect new >both.yaml && assay report new --expect both.yaml");
    EXPECT_EXIT(1, "2 worse", "sed -i 's/strays+wrong/strays/g' new/results.jsonl; assay diff old new");
}

TEST(gate, a_repeated_flag_drops_nothing) {
    enter_mock(__func__);
    EXPECT_EXIT(1, "crash", MOCK "nan-crash --checks special --checks signs");
    EXPECT_EXIT(2, "--variants is given twice", MOCK "wrong,right --variants wrong --variants right");
}

TEST(gate, the_reports_of_one_run_never_replace_those_of_another) {
    enter_mock(__func__);
    EXPECT_EXIT(1, "2 failed", MOCK "wrong --out bad");
    EXPECT_EXIT(0, "6 passed", MOCK "right --out good");
    EXPECT_EXIT(2, "bad holds a run of its own", "assay report good --out bad");
    EXPECT_EXIT(2, "bad holds a run of its own", "assay report bad good --out bad");
    EXPECT_EXIT(0, "does not conform", "head -1 bad/report.md");
    EXPECT_EXIT(0, "conforms", "assay report good --out ./good/");
    EXPECT_EXIT(3, "only the first is shown", "assay report good good --out twice");
    EXPECT_EXIT(0, "6 of 6 cases have results already", MOCK "right --out good --resume");
}

TEST(gate, a_known_failure_that_now_passes_is_reported_and_does_not_fail) {
    enter_mock("gate-mended");
    EXPECT_EXIT(0, "", MOCK "right --out o");
    EXPECT_GATE(0, "e.yaml:2: known failure t/odd/* on right now passes",
                "known:\n- {case: 't/odd/*', variant: right}");
}

TEST(gate, a_check_that_was_left_out_is_recorded_as_not_run_and_mends_nothing) {
    enter_mock("gate-not-run");
    EXPECT_EXIT(0, "signs 6, wide 0,", MOCK "right --checks signs --out o");
    EXPECT_OUTPUT("6\n", "grep -c '\"checks\":{\"signs\":\"pass\",\"wide\":\"not run: [a-z]' o/results.jsonl");
    assay_write_file("e.yaml", "known: [{case: '*', check: special}]");
    EXPECT_EXIT(1, "", "assay report o --expect e.yaml | grep 'now passes'");
}

TEST(gate, a_misspelt_fact_and_a_bad_cap_are_refused_before_the_run_starts) {
    enter_mock("gate-refused");
    assay_write_file("e.yaml", "require:\n- case: gone\n  when: {devise: '*H100*'}\n");
    EXPECT_EXIT(2, "e.yaml:3: this run has no fact devise, so the entry would not apply; did you mean device?",
                MOCK "right --expect e.yaml --out o");
    assay_write_file("e.yaml", "cap: [{case: '*', declaration: {input_bits: few}}]");
    EXPECT_EXIT(2, "e.yaml:1: input_bits must be a whole number", MOCK "right --expect e.yaml --out o");
    EXPECT_EXIT(1, "", "test -e o");
}

TEST(gate, a_run_fails_where_a_variant_declares_more_than_its_cap) {
    static const char run[] = "assay run t.yaml --filter '*before*' --backend seeded --expect e.yaml --variants";
    enter_mock("gate-cap");
    assay_write_file("e.yaml", "cap:\n- {case: '*', declaration: strict}\n");
    EXPECT_EXIT(0, "conforms", "%s plain", run);
    EXPECT_EXIT(1, "e.yaml:2: the cap is strict, but 2 results declare more", "%s declared-tf32", run);
    EXPECT_EXIT(0, "6 cases", "assay list .");
}

TEST(gate, a_required_case_must_exist_and_be_taken) {
    enter_mock("gate-require");
    EXPECT_EXIT(0, "", MOCK "right --case '{name: half, op: matmul, dtype: f16, x: [1, 1], y: [1, 1]}' --out o");
    EXPECT_GATE(0, "conforms", "require: ['t/*']");
    EXPECT_GATE(1, "1 of its cases is unsupported", "require: ['*/f16/*']");
    EXPECT_GATE(1, "matches no case", "require: ['t/gone/*']");
    EXPECT_GATE(1, "unsupported", "require: [{case: '*', when: {mocklib: '9.19.*'}}]");
    EXPECT_GATE(0, "conforms", "require: [{case: '*', when: {mocklib: '9.20.*'}}]");
}

TEST(gate, expectations_come_from_several_files_and_folders_and_other_backends_stay_silent) {
    enter_mock("gate-folder");
    EXPECT_EXIT(2, "holds no YAML file", "mkdir known; " MOCK "wrong --expect known");
    assay_write_file("known/mock.yaml", "known: [{case: '*odd*row_major'}]");
    assay_write_file("known/other.yml", "known: [{case: 't/before/*', when: {backend: cudnn}}]\n"
                                        "require: [{case: 'gone/*', when: {backend: cudnn}}]");
    assay_write_file("known/notes.txt", "not YAML: [");
    assay_write_file("more.yaml", "known: [{case: '*odd*column_major'}]");
    EXPECT_EXIT(1, "", MOCK "wrong --expect known");
    EXPECT_EXIT(0, "conforms", MOCK "wrong --expect known --expect more.yaml --out o");
    EXPECT_EXIT(1, "", "grep other.yml o/report.md");
    EXPECT_EXIT(2, "gone.yaml", MOCK "wrong --expect known --expect gone.yaml");
    EXPECT_EXIT(0, "6 cases", "assay list .");
}

TEST(gate, the_file_that_expect_prints_knows_that_run_and_no_later_library) {
    enter_mock("gate-expect");
    EXPECT_EXIT(1, "", MOCK "'right,wrong[*],crash' --out o");
    EXPECT_EXIT(0, "conforms", "assay expect o >e.yaml && " MOCK "'right,wrong[*],crash' --expect e.yaml");
    EXPECT_EXIT(1, "", MOCK "'right,wrong[2],crash' --expect e.yaml");
    EXPECT_EXIT(1, "", "touch upgraded; " MOCK "'right,wrong[*],crash' --expect e.yaml");
}

TEST(gate, every_repro_repeats_its_failure_alone) {
    enter_mock("gate-repro");
    EXPECT_EXIT(1, "",
                MOCK "'right,wrong[*] $x,wrong,crash,error' --seed 7 --checks wide --filter '*odd*row*' --out o >log");
    EXPECT_OUTPUT("1\n1\n1\n1\n",
                  "sed -nE 's/.*\"repro\":\"([^\"]*)\".*/\\1/p' o/results.jsonl | sed 's/\\\\\\\\/\\\\/g' | "
                  "while read -r line; do n=$((n+1)); eval \"$line --out r$n\" >log; echo $?; done");
    EXPECT_EXIT(0, "",
                "pick() { grep -hoE '\"(variant|status|detail)\":\"[^\"]*\"'; }; "
                "tail -n +2 o/results.jsonl | pick >a; cat r?/results.jsonl | pick | cmp - a");
}

TEST(gate, bad_flags_exit_2_and_name_the_flag) {
    static const char *const flags[][2] = {{"--shard 0/2", "--shard 0/2"},
                                           {"--shard 3/2", "--shard 3/2"},
                                           {"--shard 1", "--shard 1"},
                                           {"--jobs 0", "--jobs 0"},
                                           {"--jobs 257", "from 1 to 256"},
                                           {"--seed -1", "--seed -1"},
                                           {"--timeout -1", "--timeout"},
                                           {"--timeout nan", "--timeout"},
                                           {"--mask 0xg", "--mask 0xg"},
                                           {"--variants -2", "--variants"},
                                           {"--checks sings", "sings"},
                                           {"--option x", "KEY=VALUE"},
                                           {"--resume", "needs --out"},
                                           {"--out ''", "--out is empty"},
                                           {"--out t.yaml", "cannot write in t.yaml"},
                                           {"--tolerance 1", "tolerance"},
                                           {"--backend gone", "unknown backend"},
                                           {"--backend ./gone.so", "gone.so"},
                                           {"--in-process --jobs 2", "--jobs"},
                                           {"gone.yaml", "gone.yaml"}};
    enter_mock("gate-flags");
    for (int i = 0; i < 20; i++) EXPECT_EXIT(2, flags[i][1], MOCK "right %s", flags[i][0]);
    EXPECT_EXIT(2, "unknown command", "assay rnu");
    EXPECT_EXIT(1, "", "test -e assay-results");
}

TEST(gate, a_merged_report_has_the_command_of_each_shard) {
    enter_mock("gate-commands");
    EXPECT_EXIT(0, "", MOCK "right --shard 1/2 --out a; " MOCK "right --shard 2/2 --out b; assay report a b --out m");
    for (int again = 0; again < 2; again++) {
        EXPECT_EXIT(0, "merged from 2 shards", "cat m/report.md");
        EXPECT_OUTPUT("1/2\n2/2\n", "grep -o '[12]/2' m/report.md");
        EXPECT_EXIT(0, "", "assay report m");
    }
    EXPECT_EXIT(0, "\"command\": \"assay report a b --out m\"", "cat m/run.json");
}
