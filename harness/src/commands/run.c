#include "../journal.h"
#include "../publish.h"
#include "../run_file.h"
#include "../shards.h"
#include "../supervisor/signals.h"
#include "commands.h"
#include <assay/clock.h>
#include <assay/text.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    /* The cases that the worker has yet to run. They are consecutive, because a plan that is cached under the wrong key
     * shows only where similar cases run in one process. */
    int64_t next, end;
    assay_case_sequence history; /* it ends with the case in hand */
} worker_share;

typedef struct {
    assay_arguments *arguments;
    assay_table table;
    assay_rules rules;
    assay_path backend;
    assay_pool *pool;
    assay_journal journal;
    assay_replayer replayer;
    bool *done; /* for each case: it has results, or is in another shard */
    worker_share share[ASSAY_MAX_WORKERS];
    bool has_several_workers;
    int64_t total, finished, failed; /* cases of this shard */
    int64_t started, shown;          /* when the run began, and when its progress was last shown */
} run;

/* Where the share's later half starts. The cases of one problem share their data, so they stay together. */
static int64_t later_half_of(const run *r, const worker_share *share) {
    if (share->next == share->end) return share->end;
    const int64_t middle = (share->next + share->end) / 2;
    const int64_t start = assay_start_of_problem(&r->table, middle);
    return start >= share->next ? start : assay_end_of_problem(&r->table, middle);
}

/* Gives an idle worker the later half of the largest share. False if there is none to take. */
static bool take_over_cases(run *r, worker_share *idle) {
    worker_share *largest = NULL;
    int64_t most = 0;
    for (worker_share *share = r->share; share < r->share + ASSAY_MAX_WORKERS; share++) {
        const int64_t spare = share->end - later_half_of(r, share);
        if (spare <= most) continue;
        largest = share;
        most = spare;
    }
    if (!largest) return false;
    idle->end = largest->end;
    idle->next = largest->end - most;
    largest->end = idle->next;
    return true;
}

/* A job's ticket is its worker, which has one case in hand at a time. */
static bool next_job(void *context, int worker, assay_job *job, int64_t *ticket) {
    run *r = context;
    worker_share *share = &r->share[worker];
    do {
        if (share->next == share->end && !take_over_cases(r, share)) return false;
        share->next++;
    } while (r->done[share->next - 1]);
    const assay_case *c = &r->table.cases[share->next - 1];
    assay_add_to_history(&share->history, c);
    if (worker > 0) r->has_several_workers = true;
    *ticket = worker;
    *job = (assay_job){
        .problem = assay_case_problem(c), .settings = r->arguments->settings, .variants = r->arguments->variants};
    return true;
}

static bool has_failure(const assay_finding *findings, int count) {
    for (int i = 0; i < count; i++)
        if (assay_is_failure(findings[i].verdict.outcome)) return true;
    return false;
}

static void show_progress(run *r) {
    if (assay_seconds_since(r->shown) < 0.1 || !isatty(STDERR_FILENO)) return;
    fprintf(stderr, "\r\033[K%lld of %lld cases, %lld failing, %.0f s", (long long)r->finished, (long long)r->total,
            (long long)r->failed, assay_seconds_since(r->started));
    r->shown = assay_nanoseconds();
}

static assay_status finish_job(void *context, int64_t ticket, const assay_finding *findings, int count,
                               assay_error *error) {
    run *r = context;
    r->finished++;
    if (has_failure(findings, count)) r->failed++;
    show_progress(r);
    assay_replay *replays = calloc((size_t)count, sizeof *replays);
    if (!replays) return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of memory");
    worker_share *share = &r->share[ticket];
    assay_replay_failures(&r->replayer, assay_pool_number_of(r->pool, (int)ticket), &share->history, findings, count,
                          replays);
    const int64_t number = share->next - 1;
    const assay_finished_case finished = {
        &r->table.cases[number], number, findings, replays, count, assay_pool_unlike_device(r->pool, (int)ticket)};
    const assay_status status =
        assay_journal_add(&r->journal, r->arguments, assay_pool_backend(r->pool), &finished, error);
    free(replays);
    return status;
}

static int64_t count_remaining(const run *r) {
    int64_t remaining = 0;
    for (int64_t i = 0; i < r->table.count; i++)
        if (!r->done[i]) remaining++;
    return remaining;
}

static assay_status open_journal(run *r, assay_error *error) {
    json_t *description = assay_describe_run(r->arguments, r->pool, &r->table, r->total);
    if (!description) return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of memory");
    assay_status status = assay_rules_check_facts(&r->rules, description, error);
    if (status == ASSAY_OK)
        status = assay_journal_open(&r->journal, r->arguments, description, r->done, r->table.count, error);
    json_decref(description);
    return status;
}

static assay_status begin(run *r, assay_error *error) {
    assay_arguments *a = r->arguments;
    ASSAY_TRY(assay_rules_load(&a->expects, &r->rules, error));
    ASSAY_TRY(assay_load_selection(a, &r->table, error));
    r->done = calloc((size_t)r->table.count, sizeof *r->done);
    if (!r->done) return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of memory");
    ASSAY_TRY(assay_mark_other_shards(&r->table, a->shard, a->shards, r->done, error));
    r->share[0].end = r->table.count;
    r->total = count_remaining(r);
    ASSAY_TRY(assay_open_backend(a, &r->backend, &r->pool, error));
    ASSAY_TRY(open_journal(r, error));
    r->finished = r->total - count_remaining(r);
    if (r->finished > 0)
        printf("%s of %s cases have results already, and are not run again\n", assay_commas(r->finished).text,
               assay_commas(r->total).text);
    return ASSAY_OK;
}

static assay_status run_cases(run *r, assay_error *error) {
    if (!r->arguments->pool.in_process) assay_heed_signals();
    const assay_status status = assay_pool_run(r->pool, (assay_client){next_job, finish_job, r}, error);
    if (r->shown) fputs("\r\033[K", stderr);
    return status;
}

/* Why the run broke off, with the whole id of the case in hand. NULL if there were several, or memory ran out. */
static char *with_case_in_hand(const run *r, const assay_error *error) {
    if (r->has_several_workers) return NULL;
    const char *id = r->table.cases[r->share[0].next - 1].id;
    char *text;
    return asprintf(&text, "%s; the case in hand was %s", error->message, id) >= 0 ? text : NULL;
}

/* A run that broke off is reported as far as it got, and has no verdict. */
static int report_broken_run(run *r, const assay_error *error) {
    char *reason = with_case_in_hand(r, error);
    r->rules.broke_off = reason ? reason : error->message;
    assay_gate_and_publish(r->journal.folder.text, &r->rules);
    fflush(stdout);
    fputs("assay: no verdict: ", stderr);
    assay_escape(r->rules.broke_off, ASSAY_AS_TERMINAL, stderr);
    fputs("\nassay: what was finished is kept; to go on, repeat the command with --resume --out ", stderr);
    assay_escape(r->journal.folder.text, ASSAY_AS_SHELL_WORD, stderr);
    fputc('\n', stderr);
    r->rules.broke_off = NULL;
    free(reason);
    return ASSAY_EXIT_NO_VERDICT;
}

/* Under --in-process, a kernel that calls exit(0) must not pass the gate. `context` points to the id of the process in
 * which the backend is open, or to 0 once it is closed. A child that a kernel forked may exit as it likes. */
static void refuse_early_exit(int code, void *context) {
    const pid_t guarded = *(pid_t *)context;
    free(context);
    if (guarded != getpid()) return;
    fprintf(stderr, "assay: no verdict: the backend called exit(%d), and --in-process cannot go on\n", code);
    _exit(ASSAY_EXIT_NO_VERDICT);
}

static pid_t *guard_against_exit(void) {
    pid_t *guarded = malloc(sizeof *guarded);
    if (!guarded) return NULL;
    *guarded = getpid();
    on_exit(refuse_early_exit, guarded);
    return guarded;
}

int assay_run_command(assay_arguments *arguments) {
    run r = {.arguments = arguments, .rules.stands_alone = true, .journal.results = -1, .started = assay_nanoseconds()};
    r.replayer = (assay_replayer){.arguments = arguments, .started = r.started};
    pid_t *guarded = arguments->pool.in_process ? guard_against_exit() : NULL;
    assay_error error;
    assay_status status = begin(&r, &error);
    const bool has_begun = status == ASSAY_OK;
    if (has_begun) status = run_cases(&r, &error);
    assay_pool_close(r.pool);
    if (guarded) *guarded = 0;

    int code;
    if (!has_begun) code = assay_complain(status, &error);
    else if (status != ASSAY_OK) code = report_broken_run(&r, &error);
    else {
        assay_table_free(&r.table); /* A million results need its room. */
        code = assay_gate_and_publish(r.journal.folder.text, &r.rules);
    }
    assay_table_free(&r.table);
    assay_journal_close(&r.journal);
    assay_rules_free(&r.rules);
    free(r.done);
    assay_raise_noted_signal();
    return code;
}
