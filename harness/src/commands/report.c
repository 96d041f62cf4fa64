/* The commands that read finished runs: report, diff and expect. */
#include "../gate.h"
#include "../publish.h"
#include "../run_file.h"
#include "commands.h"
#include <stdlib.h>
#include <unistd.h>

static void dump_results(const void *target, FILE *to) {
    const assay_target *t = target;
    for (int64_t i = 0; i < t->count; i++) assay_result_write(&t->result[i], to);
}

/* Only an earlier merge is ever replaced. */
static bool may_hold_merge(const char *folder) {
    if (access(assay_path_in(folder, "results.jsonl").text, F_OK) != 0) return true;
    json_t *run = json_load_file(assay_path_in(folder, "run.json").text, 0, NULL);
    const bool is_merge = json_object_get(run, "merged") != NULL;
    json_decref(run);
    return is_merge;
}

static bool are_one_folder(const char *a, const char *b) {
    assay_path first, second;
    return realpath(a, first.text) && realpath(b, second.text) && strcmp(first.text, second.text) == 0;
}

/* The shards of one run become one run, which diff can read. It keeps their format. */
static assay_status write_merged(const assay_arguments *a, const assay_report *report, const char *folder,
                                 assay_error *error) {
    const assay_target *t = report->target;
    if (report->targets != 1 || t->shards == 1) return ASSAY_OK;
    ASSAY_TRY(assay_make_folder(folder, error));
    json_t *run = json_deep_copy(t->run);
    json_object_set_new(run, "shard", json_integer(1));
    json_object_set_new(run, "shards", json_integer(1));
    json_object_set(run, "cases", json_object_get(json_object_get(run, "selection"), "count"));
    json_object_set_new(run, "merged", json_integer(t->shards));
    json_object_set_new(run, "command", assay_command_of(a));
    json_object_set(run, "shard_commands", t->commands);
    const assay_status status = assay_write_run(folder, run, error);
    json_decref(run);
    return status == ASSAY_OK ? assay_replace_file(folder, "results.jsonl", dump_results, t, error) : status;
}

/* Reports that lay beside another run's results would pass for that run's. */
static assay_status prepare_out(const assay_arguments *a, const assay_report *report, const char *folder,
                                assay_error *error) {
    if (may_hold_merge(folder)) return write_merged(a, report, folder, error);
    if (a->operand_count == 1 && are_one_folder(folder, a->operands[0])) return ASSAY_OK;
    return ASSAY_FAIL(error, ASSAY_INVALID, "%s holds a run of its own; give another --out",
                      assay_shorten(folder).text);
}

static assay_status report_runs(const assay_arguments *a, assay_rules *rules, assay_report *report, int *code,
                                assay_error *error) {
    ASSAY_TRY(assay_rules_load(&a->expects, rules, error));
    ASSAY_TRY(assay_report_read_all(report, a->operands, a->operand_count, error));
    for (int i = 0; i < report->targets; i++) ASSAY_TRY(assay_rules_check_facts(rules, report->target[i].run, error));
    const char *folder = a->operands[0];
    if (a->out || a->operand_count > 1) {
        folder = a->out ? a->out : "assay-results/report";
        ASSAY_TRY(prepare_out(a, report, folder, error));
    }
    *code = assay_gate(report, rules);
    return assay_publish(report, folder, error);
}

int assay_report_command(assay_arguments *a) {
    assay_report report = {0};
    assay_rules rules = {0};
    assay_error error;
    int code = ASSAY_EXIT_NO_VERDICT;
    const assay_status status = report_runs(a, &rules, &report, &code, &error);
    assay_report_free(&report);
    assay_rules_free(&rules);
    return status == ASSAY_OK ? code : assay_complain(status, &error);
}

/* Nothing is worse in a run that checked nothing, but that is no pass. */
static assay_status check_conclusive(const assay_target *t, const char *folder, assay_error *error) {
    if (t->cases != t->expected_cases)
        return ASSAY_FAIL(error, ASSAY_FAILED, "the run in %s is unfinished", assay_shorten(folder).text);
    for (int64_t i = 0; i < t->count; i++)
        if (t->result[i].standing == ASSAY_PASSED || t->result[i].standing == ASSAY_FAILED_CHECK) return ASSAY_OK;
    return ASSAY_FAIL(error, ASSAY_FAILED, "the run in %s checked nothing", assay_shorten(folder).text);
}

static assay_status compare_runs(const assay_arguments *a, assay_report *before, assay_report *after, int64_t *worse,
                                 assay_error *error) {
    ASSAY_TRY(assay_report_read(before, a->operands[0], error));
    ASSAY_TRY(assay_report_read(after, a->operands[1], error));
    *worse = assay_write_diff(before->target, after->target, stdout);
    if (*worse < 0) return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of memory");
    return *worse == 0 ? check_conclusive(after->target, a->operands[1], error) : ASSAY_OK;
}

int assay_diff_command(assay_arguments *a) {
    assay_report before = {0}, after = {0};
    assay_error error;
    int64_t worse = 0;
    const assay_status status = compare_runs(a, &before, &after, &worse, &error);
    assay_report_free(&before);
    assay_report_free(&after);
    if (status != ASSAY_OK) return assay_complain(status, &error);
    return worse > 0 ? ASSAY_EXIT_FAILS : ASSAY_EXIT_CONFORMS;
}

/* A file made from part of a run would pass for all that is known. */
static assay_status print_expectations(const assay_arguments *a, assay_report *report, assay_error *error) {
    ASSAY_TRY(assay_report_read_all(report, a->operands, a->operand_count, error));
    ASSAY_TRY(assay_check_finished(report, error));
    return assay_write_expectations(report, stdout) ? ASSAY_OK : ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of memory");
}

int assay_expect_command(assay_arguments *a) {
    assay_report report = {0};
    assay_error error;
    const assay_status status = print_expectations(a, &report, &error);
    assay_report_free(&report);
    return status == ASSAY_OK ? ASSAY_EXIT_CONFORMS : assay_complain(status, &error);
}
