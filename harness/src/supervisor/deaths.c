#include "deaths.h"
#include <assay/text.h>
#include <signal.h>

enum { MAX_TIMEOUTS = 2, MAX_DEATHS_WITH_NOTHING_FINISHED = 2 };

static bool is_selected(const assay_job *job, int check) { return job->settings.checks & (1U << check); }

static assay_check_id check_in_hand(const assay_job *job, const assay_death *death) {
    const assay_progress *progress = &death->status.progress;
    if (job->purpose != ASSAY_JUDGE || progress->check >= ASSAY_CHECKS) return ASSAY_CHECKS;
    /* The judge outlives a lost device and ends the check. Any other death after a check's end is not that check's. */
    const bool is_over = progress->checks[progress->check].ran && death->kind != ASSAY_LOST_DEVICE;
    return is_over ? ASSAY_CHECKS : progress->check;
}

/* A death against unmapped pages shows a stray access, unless the variant has been seen to die like that anyway. */
static bool is_stray_access(const assay_deaths *deaths, const assay_death *death) {
    const assay_progress *progress = &death->status.progress;
    if (death->kind == ASSAY_TIMED_OUT || !progress->unmapped[0] || progress->call != ASSAY_IN_RUN) return false;
    if (deaths->finding.verdict.checks[ASSAY_SIGNS].died) return false;
    const bool is_bad_address = death->signal == SIGSEGV || death->signal == SIGBUS || death->kind == ASSAY_LOST_DEVICE;
    return is_bad_address || deaths->latest.outcome.outcome != ASSAY_CRASH;
}

static assay_fatal_failure describe(const assay_deaths *deaths, const assay_job *job, const assay_death *death) {
    const assay_progress *progress = &death->status.progress;
    assay_fatal_failure failure = {check_in_hand(job, death), progress->call, {.ran = true, .died = true}};
    assay_check_outcome *outcome = &failure.outcome;
    if (is_stray_access(deaths, death)) {
        outcome->outcome = ASSAY_MEMORY;
        ASSAY_WRITE(outcome->cause, "touches memory %s", progress->unmapped);
        ASSAY_WRITE(outcome->detail, "touched an unmapped page %s, though it runs with guards there: %s",
                    progress->unmapped, death->how);
        return failure;
    }
    const bool hangs = death->kind == ASSAY_TIMED_OUT;
    outcome->outcome = hangs ? ASSAY_TIMEOUT : ASSAY_CRASH;
    ASSAY_WRITE(outcome->cause, "%s in %s", hangs ? "hangs" : "crashes", assay_call_name(progress->call));
    ASSAY_WRITE(outcome->detail, "%s: %s", assay_call_name(progress->call), death->how);
    if (progress->call == ASSAY_IN_VARIANT) ASSAY_APPEND(outcome->detail, "; so no later variant of this case ran");
    return failure;
}

/* Keeps the outcomes of the checks that came before the death. */
static void keep_finished_checks(assay_deaths *deaths, const assay_progress *progress, assay_check_id fatal) {
    if (progress->call == ASSAY_IN_VARIANT) return; /* The checks there are still those of the previous variant. */
    for (int check = 0; check < (int)fatal; check++) {
        assay_check_outcome *kept = &deaths->finding.verdict.checks[check];
        const assay_check_outcome *found = &progress->checks[check];
        if (!kept->died && (found->ran || !kept->ran)) *kept = *found;
    }
}

static void add_other_failure(assay_check_outcome *check, const assay_check_outcome *other) {
    ASSAY_APPEND(check->detail, "; in another worker, %s: %s", assay_outcome_name(other->outcome), other->detail);
}

static void blame_check(assay_check_outcome *check, const assay_check_outcome *death) {
    const assay_check_outcome earlier = *check;
    *check = *death;
    if (earlier.ran && assay_is_failure(earlier.outcome)) add_other_failure(check, &earlier);
}

/* Whether a further worker is worth its cost. If not, it says why for the checks that are left. */
static bool goes_on(assay_deaths *deaths, const assay_job *job) {
    int died = 0;
    int timeouts = 0;
    int finished = 0;
    int remaining = 0;
    for (int i = 0; i < ASSAY_CHECKS; i++) {
        const assay_check_outcome *check = &deaths->finding.verdict.checks[i];
        if (check->died) died++;
        if (check->died && check->outcome == ASSAY_TIMEOUT) timeouts++;
        if (check->ran && !check->died) finished++;
        if (!check->ran && i > (int)deaths->latest.check && is_selected(job, i)) remaining++;
    }
    if (timeouts > 0 && job->ends_at_a_hang) ASSAY_WRITE(deaths->reason_to_stop, "the variant hung in another check");
    else if (timeouts >= MAX_TIMEOUTS) ASSAY_WRITE(deaths->reason_to_stop, "the variant hung in two checks");
    else if (died >= MAX_DEATHS_WITH_NOTHING_FINISHED && finished == 0)
        ASSAY_WRITE(deaths->reason_to_stop, "the variant died in two checks, and finished none");
    else if (remaining == 0) ASSAY_WRITE(deaths->reason_to_stop, "the variant died in another check");
    return !deaths->reason_to_stop[0];
}

bool assay_deaths_add(assay_deaths *deaths, const assay_job *job, const assay_death *death) {
    const assay_worker_status *status = &death->status;
    assay_finding *finding = &deaths->finding;
    if (deaths->count == 0 || status->progress.call != ASSAY_IN_VARIANT) {
        finding->variant = status->variant;
        memcpy(finding->declaration, status->declaration, sizeof finding->declaration);
    }
    assay_fatal_failure failure = describe(deaths, job, death);
    keep_finished_checks(deaths, &status->progress, failure.check);
    deaths->count++;
    if (deaths->count == 1) deaths->first = failure;
    if (deaths->count == 1 && !job->blames_at_once) return true;

    /* Each check is blamed at most once, which bounds the number of workers. */
    if (failure.check < ASSAY_CHECKS && finding->verdict.checks[failure.check].died) {
        ASSAY_WRITE(deaths->reason_to_stop, "the variant died in another check");
        return false;
    }
    deaths->latest = failure;
    if (failure.check == ASSAY_CHECKS) {
        ASSAY_WRITE(deaths->reason_to_stop, "the variant died in %s", assay_call_name(failure.call));
        return false;
    }
    blame_check(&finding->verdict.checks[failure.check], &failure.outcome);
    return goes_on(deaths, job);
}

static assay_check_outcome as_unstable(const assay_check_outcome *death) {
    assay_check_outcome unstable = *death;
    unstable.outcome = ASSAY_UNSTABLE;
    ASSAY_WRITE(unstable.cause, "dies only sometimes");
    ASSAY_APPEND(unstable.detail, "; a fresh worker then ran it without fault");
    return unstable;
}

/* Puts a failure that belongs to no check at the head of the verdict. What was there follows it. */
static void lead_with(assay_verdict *verdict, assay_call call, const assay_check_outcome *failure) {
    char detail[sizeof verdict->detail];
    ASSAY_WRITE(detail, "%s", failure->detail);
    if (assay_is_failure(verdict->outcome))
        ASSAY_APPEND(detail, "; also %s in %s: %s", assay_outcome_name(verdict->outcome), verdict->check,
                     verdict->detail);
    verdict->outcome = failure->outcome;
    ASSAY_WRITE(verdict->check, "%s", assay_call_name(call));
    ASSAY_WRITE(verdict->cause, "%s", failure->cause);
    ASSAY_WRITE(verdict->detail, "%s", detail);
}

/* Gives the first death a place in its check, if no later death has taken that. False if the check never ran again. */
static bool place_first_death(const assay_deaths *deaths, assay_verdict *verdict) {
    if (deaths->first.check == ASSAY_CHECKS) return false;
    assay_check_outcome *check = &verdict->checks[deaths->first.check];
    if (check->died) return true;
    if (!check->ran && deaths->count == 1) return false;
    if (!check->ran) *check = deaths->first.outcome;
    else if (assay_is_failure(check->outcome)) add_other_failure(check, &deaths->first.outcome);
    else *check = as_unstable(&deaths->first.outcome);
    return true;
}

/* For a lone death that no check holds. A fresh worker that ran out of memory has not shown that it does not repeat. */
static void report_lone_death(const assay_fatal_failure *death, assay_verdict *verdict) {
    const assay_check_outcome unstable = as_unstable(&death->outcome);
    if (assay_is_failure(verdict->outcome) || verdict->outcome == ASSAY_SKIPPED) {
        ASSAY_APPEND(verdict->detail, "; another worker died in %s", death->outcome.detail);
    } else if (death->check == ASSAY_CHECKS) {
        lead_with(verdict, death->call, &unstable);
    } else {
        verdict->checks[death->check] = unstable;
        assay_verdict_summarise(verdict);
    }
}

static void give_reasons(const assay_deaths *deaths, const assay_job *job, assay_verdict *verdict) {
    const char *reason = deaths->reason_to_stop[0] ? deaths->reason_to_stop : "a fresh worker did not reach it";
    for (int i = 0; i < ASSAY_CHECKS; i++) {
        assay_check_outcome *check = &verdict->checks[i];
        if (check->ran || check->detail[0]) continue;
        ASSAY_WRITE(check->detail, "%s", is_selected(job, i) ? reason : "it was not selected");
    }
}

void assay_deaths_conclude(const assay_deaths *deaths, const assay_job *job, const assay_finding *survivor,
                           assay_finding *finding) {
    *finding = survivor ? *survivor : deaths->finding;
    assay_verdict *verdict = &finding->verdict;
    if (!survivor) verdict->error = -1;
    for (int i = 0; i < ASSAY_CHECKS; i++) {
        const assay_check_outcome *kept = &deaths->finding.verdict.checks[i];
        if (kept->died || (kept->ran && !verdict->checks[i].ran)) verdict->checks[i] = *kept;
    }
    const bool is_first_placed = place_first_death(deaths, verdict);
    give_reasons(deaths, job, verdict);
    assay_verdict_summarise(verdict);

    const assay_fatal_failure *latest = &deaths->latest;
    const bool is_blamed = latest->outcome.died;
    if (is_blamed && latest->check == ASSAY_CHECKS) lead_with(verdict, latest->call, &latest->outcome);
    if (!is_blamed && !is_first_placed) report_lone_death(&deaths->first, verdict);
    finding->dies_only_sometimes = verdict->outcome == ASSAY_UNSTABLE;
}
