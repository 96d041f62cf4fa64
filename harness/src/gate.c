#include "gate.h"
#include "expected/expected.h"
#include <assay/text.h>

typedef struct {
    char text[200];
    int64_t count;
} shard_list;

enum { MOST_SHARDS_LISTED = 20 };

static void list_shard(shard_list *list, int64_t shard) {
    if (list->count < MOST_SHARDS_LISTED) ASSAY_APPEND(list->text, " %lld", (long long)shard);
    if (list->count == MOST_SHARDS_LISTED) ASSAY_APPEND(list->text, " and more");
    list->count++;
}

static void object_to_shards(const assay_report *report, const assay_target *t, bool stands_alone, json_t *objections) {
    shard_list missing = {0};
    shard_list repeated = {0};
    for (int64_t i = 0; i < t->shards; i++) {
        if (t->shard_reads[i] == 0 && !stands_alone) list_shard(&missing, i + 1);
        if (t->shard_reads[i] > 1) list_shard(&repeated, i + 1);
    }
    if (missing.count > 0)
        assay_add_line(
            report, t, objections,
            "of %lld shards, these are missing:%s (shards must share their backend, environment, seed and selection)",
            (long long)t->shards, missing.text);
    if (repeated.count > 0 && t->shards == 1)
        assay_add_line(report, t, objections,
                       "a run with these settings is given more than once, and only the first is shown; `assay diff` "
                       "compares two");
    else if (repeated.count > 0)
        assay_add_line(report, t, objections, "of %lld shards, these are given more than once:%s", (long long)t->shards,
                       repeated.text);
}

static void object_to_cases(const assay_report *report, const assay_target *t, json_t *objections) {
    int64_t cases = 0;
    for (int64_t i = 0; i < t->count; i++)
        if (i == 0 || t->result[i].number != t->result[i - 1].number) cases++;
    if (cases != t->cases)
        assay_add_line(report, t, objections, "%s cases have their results twice", assay_commas(t->cases - cases).text);
    else if (cases != t->expected_cases)
        assay_add_line(report, t, objections,
                       "the run is unfinished: %s of %s cases have results; `assay run --resume` finishes it",
                       assay_commas(cases).text, assay_commas(t->expected_cases).text);
}

assay_status assay_check_finished(const assay_report *report, assay_error *error) {
    json_t *objections = json_array();
    if (!objections) return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of memory");
    for (const assay_target *t = report->target; t < report->target + report->targets; t++) {
        object_to_shards(report, t, false, objections);
        object_to_cases(report, t, objections);
    }
    const char *first = json_string_value(json_array_get(objections, 0));
    const assay_status status = first ? ASSAY_FAIL(error, ASSAY_FAILED, "%s", first) : ASSAY_OK;
    json_decref(objections);
    return status;
}

/* A failure is the status of a result whose later checks were skipped. Once it is known, nothing else would say so. */
static bool is_known_but_cut_short(const assay_result *r) {
    for (int i = 0; i < r->check_count && r->standing == ASSAY_KNOWN; i++)
        if (r->checks[i].standing == ASSAY_NOT_RUN && assay_says_skipped(r->checks[i].detail)) return true;
    return false;
}

/* Objects to results that show neither a pass nor a failure, and returns whether there is a failure. */
static bool weigh_results(const assay_report *report, const assay_target *t) {
    int64_t count[ASSAY_STANDINGS] = {0};
    int64_t tried = 0;
    int64_t cut_short = 0;
    for (int64_t i = 0; i < t->count; i++) {
        count[t->result[i].standing]++;
        if (assay_was_tried(t->result[i].standing)) tried++;
        if (is_known_but_cut_short(&t->result[i])) cut_short++;
    }
    const int64_t skipped = count[ASSAY_NOT_RUN];
    const int64_t unjudged = count[ASSAY_NOT_JUDGED];
    if (tried == 0) assay_add_line(report, t, report->objections, "nothing was checked");
    if (skipped > 0)
        assay_add_line(report, t, report->objections, "%s result%s skipped", assay_commas(skipped).text,
                       skipped == 1 ? " was" : "s were");
    if (cut_short > 0)
        assay_add_line(report, t, report->objections, "checks were skipped on %s known failure%s",
                       assay_commas(cut_short).text, assay_plural(cut_short));
    if (unjudged > 0)
        assay_add_line(report, t, report->objections,
                       "%s result%s unjudged; declare less, or list it under `known` with `status: unjudged`",
                       assay_commas(unjudged).text, unjudged == 1 ? " is" : "s are");
    return count[ASSAY_FAILED_CHECK] > 0;
}

/* Returns whether the target fails the gate. Any objection that does not fail it leaves it without a verdict. */
static bool judge_target(assay_report *report, assay_target *t, const assay_rules *rules) {
    const size_t at_start = json_array_size(report->objections);
    object_to_shards(report, t, rules->stands_alone, report->objections);
    object_to_cases(report, t, report->objections);

    const size_t before_rules = json_array_size(report->objections);
    const bool is_lone_shard = rules->stands_alone && t->shards > 1;
    if (!assay_apply_rules(rules, report, t, before_rules == at_start && !is_lone_shard)) {
        assay_add_line(report, t, report->objections, "memory ran out while the expectations were applied");
        return false;
    }
    const bool breaks_a_rule = json_array_size(report->objections) > before_rules;
    const bool has_failure = weigh_results(report, t);
    return has_failure || breaks_a_rule;
}

static int exit_code_of(assay_report *report, const assay_rules *rules) {
    report->objections = json_array();
    report->remarks = json_array();
    if (!report->objections || !report->remarks) return ASSAY_EXIT_NO_VERDICT;
    if (rules->broke_off) json_array_append_new(report->objections, assay_json_text(rules->broke_off));
    bool fails = false;
    for (int i = 0; i < report->targets; i++) fails |= judge_target(report, &report->target[i], rules);
    if (rules->broke_off) return ASSAY_EXIT_NO_VERDICT;
    if (fails) return ASSAY_EXIT_FAILS;
    return json_array_size(report->objections) > 0 ? ASSAY_EXIT_NO_VERDICT : ASSAY_EXIT_CONFORMS;
}

int assay_gate(assay_report *report, const assay_rules *rules) {
    static const char *const verdicts[] = {[ASSAY_EXIT_CONFORMS] = "conforms",
                                           [ASSAY_EXIT_FAILS] = "does not conform",
                                           [ASSAY_EXIT_NO_VERDICT] = "no verdict"};
    const int code = exit_code_of(report, rules);
    report->verdict = verdicts[code];
    return code;
}
