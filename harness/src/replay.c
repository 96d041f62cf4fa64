#include "replay.h"
#include "repro.h"
#include <assay/clock.h>
#include <assay/random.h>
#include <assay/text.h>

/* A new failure is replayed only while replays have taken less than this many seconds plus this share of the run. */
static const double free_seconds = 5;
static const double share_of_run = 0.03;

/* The replays of one failure start no further case after this long. */
static const double seconds_for_one_failure = 60;

void assay_add_to_history(assay_case_sequence *history, const assay_case *c) {
    if (history->count > ASSAY_MOST_EARLIER_CASES) {
        history->count--;
        memmove((void *)history->item, (void *)(history->item + 1), (size_t)history->count * sizeof(void *));
    }
    history->item[history->count++] = c;
}

/* One failure, and the worker that saw it. */
typedef struct {
    assay_replayer *replayer;
    int worker;
    const assay_finding *finding;
    bool case_has_hang; /* on any variant */
    int64_t started;
} inquiry;

static bool is_out_of_time(const inquiry *q) { return assay_seconds_since(q->started) > seconds_for_one_failure; }

typedef enum { NO_ANSWER, PASSES, FAILS_AGAIN } replay_outcome;

static replay_outcome outcome_among(const assay_finding *original, const assay_finding *findings, int count) {
    for (const assay_finding *found = findings; found < findings + count; found++) {
        if (strcmp(found->variant.name, original->variant.name) != 0) continue;
        if (found->verdict.outcome == original->verdict.outcome) return FAILS_AGAIN;
        if (found->verdict.outcome == ASSAY_PASS) return PASSES;
    }
    return NO_ANSWER;
}

static replay_outcome run_cases(const inquiry *q, assay_pool *pool, const assay_case_sequence *cases,
                                bool with_other_variants) {
    const assay_arguments *arguments = q->replayer->arguments;
    assay_job job = {.settings = arguments->settings, .variants = arguments->variants};
    if (!with_other_variants) {
        job.variants = (assay_variant_choice){.kind = ASSAY_GLOB};
        ASSAY_WRITE(job.variants.glob, "%s", assay_glob_of(q->finding->variant.name).text);
    }
    const assay_finding *findings = NULL;
    int count = 0;
    for (int i = 0; i < cases->count; i++) {
        job.problem = assay_case_problem(cases->item[i]);
        assay_error error;
        if (is_out_of_time(q)) return NO_ANSWER;
        if (assay_pool_run_one(pool, &job, false, &findings, &count, &error) != ASSAY_OK) return NO_ANSWER;
    }
    return outcome_among(q->finding, findings, count);
}

/* Runs the cases as their repro would: in a fresh worker. It is on the device that the failure was seen on. */
static replay_outcome run_afresh(const inquiry *q, const assay_case_sequence *cases, bool with_other_variants) {
    if (q->replayer->cannot_start || is_out_of_time(q)) return NO_ANSWER;
    assay_pool *pool;
    assay_error error;
    q->replayer->cannot_start =
        assay_pool_open_one(&q->replayer->arguments->pool, q->worker, &pool, &error) != ASSAY_OK;
    const replay_outcome outcome =
        q->replayer->cannot_start ? NO_ANSWER : run_cases(q, pool, cases, with_other_variants);
    assay_pool_close(pool);
    return outcome;
}

/* The failing case, after this many of the cases that came just before it. */
static assay_case_sequence last_cases(const assay_case_sequence *history, int earlier) {
    assay_case_sequence cases = {.count = earlier + 1};
    for (int i = 0; i < cases.count; i++) cases.item[i] = history->item[history->count - cases.count + i];
    return cases;
}

/* How many earlier cases can be replayed: those since the last large one. */
static int usable_history(const assay_case_sequence *history) {
    int earlier = 0;
    while (earlier < history->count - 1) {
        const assay_problem problem = assay_case_problem(history->item[history->count - 2 - earlier]);
        if (assay_needs_much_memory(&problem)) break;
        earlier++;
    }
    return earlier;
}

static bool fails_after(const inquiry *q, const assay_case_sequence *history, int earlier, bool with_other_variants) {
    const assay_case_sequence cases = last_cases(history, earlier);
    return run_afresh(q, &cases, with_other_variants) == FAILS_AGAIN;
}

/* Finds a short sequence in which the failure returns. False if it does not return after the whole history. */
static bool find_sequence(const inquiry *q, const assay_case_sequence *history, bool with_other_variants,
                          assay_case_sequence *found) {
    /* The variant alone is known to pass with no earlier case. Beside the others it may not. */
    int too_few = with_other_variants ? -1 : 0;
    int enough = usable_history(history);
    if (enough <= too_few || !fails_after(q, history, enough, with_other_variants)) return false;
    /* The case just before is the likeliest cause, so the bisection starts there. */
    for (int tried = too_few + 1; tried < enough; tried = too_few + (enough - too_few + 1) / 2) {
        if (fails_after(q, history, tried, with_other_variants)) enough = tried;
        else too_few = tried;
    }
    *found = last_cases(history, enough);
    if (enough < 2) return true;
    /* The oldest of these is needed, and may be all that is. */
    const assay_case_sequence pair = {.item = {found->item[0], found->item[enough]}, .count = 2};
    if (run_afresh(q, &pair, with_other_variants) == FAILS_AGAIN) *found = pair;
    return true;
}

static void inquire(const inquiry *q, const assay_case_sequence *history, assay_replay *replay) {
    const assay_case_sequence alone = last_cases(history, 0);
    if (run_afresh(q, &alone, false) != PASSES) return;
    replay->passes_alone = true;
    assay_case_sequence found;
    const bool needs_others = !find_sequence(q, history, false, &found);
    if (needs_others && (q->case_has_hang || !find_sequence(q, history, true, &found))) return;
    /* A race could have fallen out that way by chance, so both halves of the claim must hold once more. */
    if (run_afresh(q, &found, needs_others) != FAILS_AGAIN || run_afresh(q, &alone, false) != PASSES) return;
    replay->fails_in = found;
    replay->needs_other_variants = needs_others;
}

static bool has_died(const assay_verdict *verdict) {
    for (int check = 0; check < ASSAY_CHECKS; check++)
        if (verdict->checks[check].died) return true;
    return false;
}

/* A death that is blamed has been repeated in a fresh worker already. An error is left to the health check, and
 * answers that vary say nothing by passing once. */
static bool may_need_earlier_call(const assay_finding *finding) {
    const assay_outcome outcome = finding->verdict.outcome;
    if (!finding->variant.name[0]) return false;
    if (finding->dies_only_sometimes) return true;
    return !has_died(&finding->verdict) &&
           (outcome == ASSAY_WRONG || outcome == ASSAY_IMPRECISE || outcome == ASSAY_MEMORY);
}

static uint64_t kind_of(const assay_problem *problem, const assay_verdict *verdict) {
    const uint64_t site = assay_hash(assay_hash(problem->op, problem->direction), verdict->outcome);
    return assay_hash_bytes(site, verdict->cause, strlen(verdict->cause));
}

static bool is_due(const assay_replayer *replayer, uint64_t kind) {
    if (replayer->settled_count == ASSAY_MOST_REPLAYED_KINDS) return false;
    for (int i = 0; i < replayer->settled_count; i++)
        if (replayer->settled[i] == kind) return false;
    return replayer->seconds_spent < free_seconds + share_of_run * assay_seconds_since(replayer->started);
}

static void replay_finding(const inquiry *q, const assay_case_sequence *history, assay_replay *replay) {
    assay_replayer *replayer = q->replayer;
    const assay_problem problem = assay_case_problem(history->item[history->count - 1]);
    const uint64_t kind = kind_of(&problem, &q->finding->verdict);
    /* A replay shares the device with the workers, and must not take the memory that they need. */
    if (assay_needs_much_memory(&problem) || !is_due(replayer, kind)) return;
    inquire(q, history, replay);
    replayer->seconds_spent += assay_seconds_since(q->started);
    /* Each failure that needs an earlier call needs its own repro. Of any other kind, one replay tells enough. */
    if (replay->fails_in.count == 0) replayer->settled[replayer->settled_count++] = kind;
}

static bool has_hang(const assay_finding *findings, int count) {
    for (const assay_finding *finding = findings; finding < findings + count; finding++) {
        if (finding->verdict.outcome == ASSAY_TIMEOUT) return true;
        for (int check = 0; check < ASSAY_CHECKS; check++)
            if (finding->verdict.checks[check].outcome == ASSAY_TIMEOUT) return true;
    }
    return false;
}

void assay_replay_failures(assay_replayer *replayer, int worker, assay_case_sequence *history,
                           const assay_finding *findings, int count, assay_replay *replays) {
    const bool case_has_hang = has_hang(findings, count);
    for (int i = 0; i < count; i++) {
        replays[i] = (assay_replay){0};
        const bool ran_first = history->count == 1 && i == 0;
        if (ran_first || replayer->arguments->pool.in_process || !may_need_earlier_call(&findings[i])) continue;
        const inquiry q = {replayer, worker, &findings[i], case_has_hang, .started = assay_nanoseconds()};
        replay_finding(&q, history, &replays[i]);
    }
    if (case_has_hang) history->count = 0;
}
