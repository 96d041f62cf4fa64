/* What the reports put first, and how short they keep the rest. */
#include "runs.h"
#include <assay/arithmetic.h>
#include <assay/random.h>
#include <assay/text.h>

#define FIRST .origin = ASSAY_FIRST_CHOICE_TEXT
#define SUGGESTED .origin = ASSAY_SUGGESTED_TEXT
#define BY_HAND .origin = ASSAY_SET_BY_HAND_TEXT

/* Prints the causes in the order of the numbered titles. */
#define CAUSES "sed -nE 's/^(#### )?[0-9]+\\. [^:]*: ([a-z]).*/\\2/p' | tr -d '\\n'"

TEST(fault_list, come_by_urgency_then_by_origin_whatever_their_order_in_the_run) {
    assay_result results[] = {
        {.id = "a", .cause = "a", .status = "wrong", .check = "signs", FIRST},
        {.id = "b", .cause = "b", .status = "crash", .check = "special", FIRST},
        {.id = "c", .cause = "c", .status = "memory", .check = "pages", SUGGESTED},
        {.id = "d", .cause = "d", .status = "wrong", .check = "signs"},
        {.id = "e", .cause = "e", .status = "wrong", .check = "signs", BY_HAND},
        {.id = "f", .cause = "f", .status = "wrong", .check = "special", FIRST},
        {.id = "g", .cause = "g", .status = "wrong", .check = "range", SUGGESTED},
        {.id = "h", .cause = "h", .status = "imprecise", .check = "full", FIRST},
        {.id = "i", .cause = "i", .status = "imprecise", .check = "full", BY_HAND},
    };
    assay_enter_scratch("faults-order");
    assay_random random = {.key = 5};
    for (int shuffle = 0; shuffle < 4; shuffle++) {
        for (int i = ASSAY_COUNT(results) - 1; i > 0; i--) {
            const int64_t other = assay_between(&random, 0, i);
            const assay_result kept = results[i];
            results[i] = results[other];
            results[other] = kept;
        }
        write_run("run", "", results, ASSAY_COUNT(results));
        EXPECT_TEXT(assay_shell("assay report run | " CAUSES).output, "abcdefghi");
        EXPECT_TEXT(assay_shell("<run/report.md " CAUSES).output, "abcdefghi");
    }
    EXPECT_RUN(1, "1. conv forward, wrong: a (1 case); the first choice in 1 case\n", "assay report run");
    EXPECT_RUN(1, "5. conv forward, wrong: e (1 case); only when set by hand\n", "assay report run");
    EXPECT_RUN(1, "Wrong only on special values:\n6. ", "assay report run");
    EXPECT_RUN(1, "Less precise than declared:\n8. ", "assay report run");

    /* These results have no command, so they cannot be repeated. */
    EXPECT_TEXT(
        assay_shell("assay repro run --out o 2>&1 | sed -nE 's/^o.[0-9]-[^:]*: (.).*/\\1/p' | tr -d '\\n'").output,
        "abcdefghi");
}

TEST(fault_list, one_is_as_urgent_as_its_worst_failure_that_is_not_known) {
    assay_enter_scratch("faults-urgency");
    WRITE_RUN(
        "run", "",
        {.status = "wrong", .check = "special", CHECKS({"special", "wrong"}, {"repeat", "unstable", "race", "x"})});
    EXPECT_RUN(1, "Wrong values, stray accesses and crashes:\n1. ", "assay report run");
    assay_write_file("e.yaml", "known: [{case: '*', status: unstable}]");
    EXPECT_RUN(1, "Wrong only on special values:\n1. ", "assay report run --expect e.yaml");
}

TEST(fault_list, the_smallest_case_counts_every_tensor) {
    assay_enter_scratch("faults-smallest");
    WRITE_RUN("run", "", {.id = "long-sum", .status = "wrong", .elements = 1, .size = 2001},
              {.id = "tiny", .status = "wrong", .elements = 4, .size = 12, .device = "A100"});
    EXPECT_RUN(1, "smallest case: tiny on v (A100):", "assay report run");
}

TEST(fault_list, each_variant_of_each_direction_has_a_row_with_its_faults) {
    assay_enter_scratch("faults-variants");
    WRITE_RUN("run", "", {.id = "a", .variant = "right", FIRST},
              {.id = "a", .variant = "rough", .status = "imprecise", .cause = "rounds"},
              {.id = "a", .variant = "worst", .status = "imprecise", .cause = "rounds"},
              {.id = "b", .variant = "rough"},
              {.id = "b", .variant = "worst", .status = "wrong", .cause = "drops terms", FIRST},
              {.id = "c", .direction = "backward_data", .variant = "worst", FIRST});
    EXPECT_RUN(1,
               "By variant             cases  failed  first choice  faults\n"
               "  conv forward worst       2       2             1  1, 2\n"
               "  conv forward rough       2       1             0  2\n"
               "Variants with none of these faults: 2.\n",
               "assay report run");
    EXPECT_CONTAINS(read_file("run/report.md").output, "| conv forward | worst | 2 | 2 | 1 | 1, 2 |\n");
}

/* A run with one fault, and with as much else to tell as the seed draws. */
static void write_busy_run(uint64_t seed) {
    enum { CASES = 600 };
    static const char *const directions[] = {"forward", "backward_data", "backward_weight", "backward_bias"};
    static const char *const statuses[] = {"pass", "unsupported", "skipped", "unjudged"};
    static const char *const declarations[] = {"strict", "drops_nans", "half_range", "input_bits=11", "ties_away"};
    static assay_result results[CASES];
    static assay_check_result checks[CASES];
    static char names[CASES][16];
    assay_random random = {.key = seed};
    const int64_t variety = assay_between(&random, 0, 30);
    for (int i = 0; i < CASES; i++) ASSAY_WRITE(names[i], "name-%d", i);
    for (int i = 0; i < CASES; i++) {
        const char *drawn = names[assay_between(&random, 0, variety)];
        checks[i] = (assay_check_result){.name = "wide", .status = "", .detail = drawn};
        results[i] = (assay_result){.id = names[i],
                                    .direction = directions[assay_between(&random, 0, 3)],
                                    .dtype = names[assay_between(&random, 0, variety)],
                                    .layout = names[assay_between(&random, 0, variety)],
                                    .variant = names[assay_between(&random, 0, variety)],
                                    .status = statuses[assay_between(&random, 0, variety % 4)],
                                    .declaration = declarations[assay_between(&random, 0, variety % 5)],
                                    .accumulator_bits = assay_between(&random, 0, variety),
                                    .detail = drawn,
                                    .notes = drawn,
                                    .checks = &checks[i],
                                    .check_count = 1};
    }
    results[CASES - 1] =
        (assay_result){.id = "last", .status = "wrong", .detail = "the diagnosis", .repro = "the repro"};
    write_run("run", "", results, CASES);
}

TEST(fault_list, one_fits_40_lines_of_terminal_and_the_first_30_of_markdown) {
    assay_enter_scratch("faults-short");
    for (uint64_t seed = 0; seed < 12; seed++) {
        write_busy_run(seed);
        const assay_shell_result terminal = assay_shell("assay report run | fold -w 120");
        EXPECT_THAT(count_of("\n", terminal.output) <= 40, "seed %d:\n%s", (int)seed, terminal.output);
        EXPECT_CONTAINS(terminal.output, "the diagnosis\n   the repro\n");
        EXPECT_CONTAINS(terminal.output, "did not run: wide: name-");
        EXPECT_RUN(0, "the diagnosis\n\n```sh\nthe repro\n", "head -n 30 run/report.md");
    }
}

TEST(fault_list, many_remarks_do_not_push_the_diagnosis_down) {
    assay_enter_scratch("faults-remarks");
    WRITE_RUN("run", "", {.id = "a"}, {.id = "b", .status = "wrong", .detail = "the diagnosis"});
    assay_shell(
        "(echo known:; for i in $(seq 15); do echo '- case: a'; done; echo require:; seq -f '- no%%g' 15) >e.yaml");
    EXPECT_RUN(1, "", "assay report run --expect e.yaml");
    EXPECT_RUN(0, "the diagnosis", "head -n 30 run/report.md");
    EXPECT_CONTAINS(read_file("run/report.md").output, "no15 is required");
}

TEST(fault_list, an_entry_that_is_passed_over_for_its_version_is_named_if_it_matters) {
    static const struct {
        const char *file, *says;
    } examples[] = {
        {"known: [{case: b, when: {backend: lib, lib: '9.19.*'}}, {case: '*', when: {device: A100}}]",
         "note: e.yaml:1: this known failure matches results but was passed over, like 1 more: it is for lib 9.19.*, "
         "and this run has 9.20.0\n"},
        {"known: [{case: b, when: {backend: lib, capability: '9.0'}}]",
         "capability 9.0, and this run has no such fact"},
        {"require: [{case: a, when: {lib: '9.19.*'}}]", "this requirement matches results but was passed over:"},
        {"cap: [{case: a, declaration: strict, when: {device: A100}}]", "it is for device A100, and this run has H100"},
        {"require: [{case: a, when: {backend: libb}}]", "it is for backend libb, and this run has lib"},
        {"known: [{case: a, when: {lib: '9.19.*'}}]", NULL},
        {"known: [{case: b, status: crash, when: {lib: '9.19.*'}}]", NULL},
        {"known: [{case: b, when: {lib: '9.19.*', backend: other}}]", NULL},
        {"known: [{case: b, when: {onednn: '3.*'}}]", NULL},
        {"known: [{case: b, when: {lib: '9.19.*'}}, {case: b, when: {lib: '9.20.*'}}]", NULL},
    };
    assay_enter_scratch("faults-passed-over");
    WRITE_RUN("run", "\"lib\": \"9.20.0\", \"device\": \"H100\"", {.id = "a"}, {.id = "b", .status = "wrong"});
    for (int i = 0; i < ASSAY_COUNT(examples); i++) {
        assay_write_file("e.yaml", examples[i].file);
        const assay_shell_result ran = assay_shell("assay report run --expect e.yaml");
        EXPECT_THAT(ran.code <= 1, "%s", ran.output);
        if (examples[i].says) EXPECT_CONTAINS(ran.output, examples[i].says);
        else EXPECT_THAT(!strstr(ran.output, "passed over"), "%s", ran.output);
    }
}
