/* The commands that read finished runs: report, diff and expect. */
#include "../gate.h"
#include "../journal.h"
#include "commands.h"
#include <unistd.h>

static assay_status read_all(const assay_arguments *a, assay_report *report, assay_error *error) {
    return assay_report_read_all(report, a->operands, a->operand_count, error);
}

static void dump_results(const void *target, FILE *to) {
    const assay_target *t = target;
    for (int64_t i = 0; i < t->count; i++) assay_result_write(&t->result[i], to);
}

/* The shards of one run become one run, which diff can read. Only an earlier merge is ever replaced. */
static assay_status write_merged(const assay_report *report, const char *folder, assay_error *error) {
    const assay_target *t = report->target;
    if (report->targets != 1 || t->shards == 1) return ASSAY_OK;
    json_t *there = json_load_file(assay_path_in(folder, "run.json").text, 0, NULL);
    const bool is_free =
        access(assay_path_in(folder, "results.jsonl").text, F_OK) != 0 || json_object_get(there, "merged");
    json_decref(there);
    if (!is_free)
        return ASSAY_FAIL(error, ASSAY_INVALID,
                          "%.300s holds a run of its own; give another --out for the merged shards", folder);
    json_t *run = json_deep_copy(t->run);
    json_object_update_new(run, json_pack("{si si sO sI}", "shard", 1, "shards", 1, "cases",
                                          json_object_get(json_object_get(run, "selection"), "count"), "merged",
                                          (json_int_t)t->shards));
    assay_status status = assay_make_folder(folder, error);
    if (status == ASSAY_OK) status = assay_write_run(folder, run, error);
    json_decref(run);
    return status == ASSAY_OK ? assay_replace_file(folder, "results.jsonl", dump_results, t, error) : status;
}

int assay_report_command(assay_arguments *a) {
    assay_report report = {0};
    assay_rules rules = {0};
    assay_error error;
    const bool in_place = !a->out && a->operand_count == 1;
    const char *folder = in_place ? a->operands[0] : a->out ? a->out : "assay-results/report";
    assay_status status = assay_rules_load(&a->expects, &rules, &error);
    if (status == ASSAY_OK) status = read_all(a, &report, &error);
    if (status == ASSAY_OK && !in_place) status = write_merged(&report, folder, &error);
    const int code = status == ASSAY_OK ? assay_publish(&report, &rules, folder) : assay_complain(status, &error);
    assay_report_free(&report);
    assay_rules_free(&rules);
    return code;
}

/* Nothing is worse in a run that checked nothing, but that is no pass. */
static assay_status check_conclusive(const assay_target *t, const char *folder, assay_error *error) {
    if (t->cases != t->expected_cases)
        return ASSAY_FAIL(error, ASSAY_FAILED, "the run in %.300s is unfinished", folder);
    for (int64_t i = 0; i < t->count; i++)
        if (t->result[i].standing <= ASSAY_FAILED_CHECK) return ASSAY_OK;
    return ASSAY_FAIL(error, ASSAY_FAILED, "the run in %.300s checked nothing", folder);
}

int assay_diff_command(assay_arguments *a) {
    assay_report runs[2] = {{0}};
    assay_error error;
    assay_status status = ASSAY_OK;
    for (int i = 0; i < 2 && status == ASSAY_OK; i++) status = assay_report_read(&runs[i], a->operands[i], &error);
    const int64_t worse = status == ASSAY_OK ? assay_write_diff(runs[0].target, runs[1].target, stdout) : 0;
    if (worse < 0) status = ASSAY_FAIL(&error, ASSAY_NO_MEMORY, "out of memory");
    if (status == ASSAY_OK && worse == 0) status = check_conclusive(runs[1].target, a->operands[1], &error);
    for (int i = 0; i < 2; i++) assay_report_free(&runs[i]);
    return status != ASSAY_OK ? assay_complain(status, &error) : worse > 0 ? ASSAY_EXIT_FAILS : ASSAY_EXIT_CONFORMS;
}

int assay_expect_command(assay_arguments *a) {
    assay_report report = {0};
    assay_error error;
    const assay_status status = read_all(a, &report, &error);
    if (status == ASSAY_OK) assay_write_expectations(&report, stdout);
    assay_report_free(&report);
    return status == ASSAY_OK ? ASSAY_EXIT_CONFORMS : assay_complain(status, &error);
}
