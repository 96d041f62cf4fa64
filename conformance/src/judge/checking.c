#include "checking.h"
#include <assay/arithmetic.h>
#include <assay/text.h>
#include <math.h>

enum { RETRIES = 2 };

static const assay_arrangement between_guards = {ASSAY_BETWEEN_GUARDS, 0};
static const assay_arrangement moved = {ASSAY_MOVED, ~0U};

/* One check in progress. */
typedef struct {
    assay_judging *judging;
    const assay_subject *subject;
    bool explains;
    assay_check_outcome values; /* the first failure but a stray write, which ends the check */
    assay_damage damage;        /* the first stray write, which does not */
    bool is_inconclusive;
    bool lacks_execution;        /* a stored result that it needs was never asked for */
    const assay_trial *previous; /* in the plan; NULL for the first */
    bool has_digest;             /* of the first result, in `repeat` */
    uint64_t digest;
} check_run;

static bool has_failed(const check_run *r) { return r->values.outcome != ASSAY_PASS; }

static bool goes_on(const check_run *r) {
    return !r->judging->has_stopped && !r->is_inconclusive && !r->lacks_execution && !has_failed(r);
}

static bool has_outcome(const assay_verdict *verdict, assay_outcome outcome) {
    for (int check = 0; check < ASSAY_CHECKS; check++)
        if (verdict->checks[check].outcome == outcome) return true;
    return false;
}

static void note_mishap(assay_judging *j) {
    if (j->session.mishap.is_unrecorded) return;
    j->has_stopped |= j->session.mishap.outcome != ASSAY_ERROR || j->session.is_device_lost;
}

bool assay_try(assay_judging *j, const assay_subject *subject, const assay_trial *trial, assay_execution *e) {
    if (assay_execute(&j->session, subject, trial, between_guards, e)) return true;
    note_mishap(j);
    return false;
}

/* An error while a wrong result is looked into does not replace that finding, unless it loses the device. */
static void take_mishap(check_run *r) {
    const assay_session *session = &r->judging->session;
    note_mishap(r->judging);
    r->lacks_execution |= session->mishap.is_unrecorded;
    if (session->mishap.outcome != ASSAY_ERROR || (has_failed(r) && !session->is_device_lost)) return;
    r->values = (assay_check_outcome){.outcome = ASSAY_ERROR, .died = session->is_device_lost};
    ASSAY_WRITE(r->values.cause, "%s", session->mishap.cause);
    ASSAY_WRITE(r->values.detail, "%s", session->mishap.detail);
}

static bool execute(check_run *r, const assay_trial *trial, assay_arrangement arrangement, assay_execution *e) {
    if (!assay_execute(&r->judging->session, r->subject, trial, arrangement, e)) {
        take_mishap(r);
        return false;
    }
    if (!r->damage.is_found) r->damage = e->damage;
    return true;
}

static void keep_figures(assay_judging *j, const assay_trial *trial, const assay_execution *e) {
    assay_verdict *verdict = j->verdict;
    const assay_comparison *c = &e->comparison;
    j->notes |= c->notes;
    if (isfinite(trial->tolerance.absolute)) verdict->checked = j->subject.results;
    if (!trial->is_measured) return;
    if (trial->check == ASSAY_FULL) {
        const int bits = assay_has_tail(j->subject.problem) ? 0 : assay_bits_kept(e->data, c);
        if (bits > 0 && (verdict->bits == 0 || bits < verdict->bits)) verdict->bits = bits;
        return;
    }
    if (c->squared_answers > 0 && trial->recipe.padding == ASSAY_PAD_WITH_ZEROS)
        verdict->error = fmax(verdict->error, c->largest_error / sqrt(c->squared_answers / (double)c->compared));
    if (trial->check != ASSAY_REAL || trial->recipe.sparsity != ASSAY_DENSE || j->has_real_digest) return;
    j->has_real_digest = true;
    j->real_digest = c->digest;
}

/* Once one diagnosis has shown a fault of structure, the others would only repeat it at some cost. */
static bool diagnose(check_run *r, const assay_trial *trial, const assay_execution *e, assay_diagnosis *diagnosis) {
    assay_judging *j = r->judging;
    if (j->is_structural && has_outcome(j->verdict, ASSAY_WRONG) && !trial->is_inconclusive) {
        *diagnosis = (assay_diagnosis){.cause = "wrong values"};
        ASSAY_WRITE(diagnosis->detail, "%s of %s element%s wrong; an earlier check has the diagnosis",
                    assay_commas(e->comparison.wrong).text, assay_commas(e->comparison.compared).text,
                    assay_plural(e->comparison.compared));
        return true;
    }
    assay_survey survey;
    assay_survey_init(&survey, e->data, trial, r->subject->terms);
    if (!assay_survey_result(&j->session, &survey)) {
        take_mishap(r);
        return false;
    }
    if (survey.wrong == 0) {
        *diagnosis = (assay_diagnosis){.cause = "wrong values",
                                       .detail = "a wrong result came right after the run had returned",
                                       .kind = ASSAY_STRUCTURAL_CAUSE};
        return true;
    }
    assay_explain(r->subject, &survey, &e->comparison, diagnosis);
    if (!diagnosis->is_unfounded) return true;
    j->verdict->reference_is_wrong = true;
    j->has_stopped = true;
    j->session.mishap = (assay_mishap){.outcome = ASSAY_SKIPPED};
    ASSAY_WRITE(j->session.mishap.cause, "%s", diagnosis->cause);
    ASSAY_WRITE(j->session.mishap.detail, "%s", diagnosis->detail);
    return false;
}

/* A run over what the last one left is repeated together with that one. */
static bool comes_right(check_run *r, const assay_trial *trial, assay_arrangement arrangement, int tries) {
    assay_execution again;
    for (int i = 0; i < tries; i++) {
        if (trial->start == ASSAY_START_AS_LEFT && !execute(r, r->previous, arrangement, &again)) return false;
        if (!execute(r, trial, arrangement, &again)) return false;
        if (again.comparison.wrong == 0) return true;
    }
    return false;
}

static bool is_sometimes_right(check_run *r, const assay_trial *trial, assay_arrangement arrangement) {
    if (r->judging->is_surely_wrong) return false;
    if (!comes_right(r, trial, arrangement, RETRIES)) return false;
    r->values.outcome = ASSAY_UNSTABLE;
    ASSAY_WRITE(r->values.cause, "wrong only sometimes");
    ASSAY_APPEND(r->values.detail, "; the same data came out right when it was run again");
    return true;
}

/* Runs the same data in the usual surroundings. */
static bool blames_surroundings(check_run *r, const assay_trial *trial, assay_arrangement arrangement) {
    const bool has_moved = arrangement.buffers != 0;
    if (!has_moved && trial->start == ASSAY_START_POISONED) return false;
    if (r->judging->verdict->checks[ASSAY_SIGNS].outcome != ASSAY_PASS || r->judging->has_stopped) return false;
    assay_trial usual = *trial;
    usual.start = ASSAY_START_POISONED;
    if (!comes_right(r, &usual, between_guards, 1)) return false;
    if (has_moved) {
        ASSAY_WRITE(r->values.cause, "wrong when its buffers move");
        ASSAY_APPEND(r->values.detail, "; the same data comes out right at the first addresses");
    } else {
        ASSAY_WRITE(r->values.cause, "reads what memory held before");
        ASSAY_APPEND(r->values.detail,
                     "; the same data comes out right when the output and the workspace start as NaN");
    }
    return true;
}

static void weigh_wrong_result(check_run *r, const assay_trial *trial, assay_arrangement arrangement,
                               const assay_execution *e) {
    assay_judging *j = r->judging;
    assay_diagnosis diagnosis;
    if (!diagnose(r, trial, e, &diagnosis)) return;
    if (trial->is_inconclusive && diagnosis.kind != ASSAY_STRUCTURAL_CAUSE) {
        r->is_inconclusive = true;
        return;
    }
    r->values = (assay_check_outcome){.outcome = ASSAY_WRONG};
    ASSAY_WRITE(r->values.cause, "%s", diagnosis.cause);
    ASSAY_WRITE(r->values.detail, "%s", diagnosis.detail);
    if (!is_sometimes_right(r, trial, arrangement)) {
        if (blames_surroundings(r, trial, arrangement)) diagnosis.kind = ASSAY_STRUCTURAL_CAUSE;
        j->is_surely_wrong = true;
        j->is_structural |= diagnosis.kind == ASSAY_STRUCTURAL_CAUSE;
        if (trial->check < ASSAY_SPECIAL) j->wrong_share = fmax(j->wrong_share, diagnosis.wrong_share);
        j->is_gross |= diagnosis.is_gross && trial->check < ASSAY_SPECIAL;
    }
    /* Any fault of indexing also loses a NaN or misreads a code, so those explain only what nothing else found. */
    const bool is_side_effect =
        diagnosis.kind == ASSAY_SPECIAL_CAUSE || (diagnosis.kind == ASSAY_RANGE_CAUSE && trial->check == ASSAY_RANGE);
    r->values.insight = is_side_effect ? ASSAY_NO_CAUSE : (int)diagnosis.kind;
    if (diagnosis.map[0] && (!j->verdict->map[0] || r->values.insight > j->map_insight)) {
        memcpy(j->verdict->map, diagnosis.map, sizeof diagnosis.map);
        j->map_insight = r->values.insight;
    }
}

static void compare_with_first_run(check_run *r, const assay_execution *e) {
    if (r->has_digest && r->digest != e->comparison.digest) {
        r->values = (assay_check_outcome){.outcome = ASSAY_UNSTABLE, .cause = "not deterministic"};
        ASSAY_WRITE(r->values.detail,
                    "the result's bits changed between two runs on the same data%s; declared deterministic",
                    e->comparison.wrong ? "" : ", within the error bound");
    }
    r->has_digest = true;
    r->digest = e->comparison.digest;
}

static void run_round(check_run *r, const assay_trial *trial, assay_arrangement arrangement) {
    assay_execution e;
    if (!execute(r, trial, arrangement, &e)) return;
    if (r->explains) keep_figures(r->judging, trial, &e);
    if (trial->check == ASSAY_REPEAT && trial->is_measured) compare_with_first_run(r, &e);
    if (e.comparison.wrong == 0 || has_failed(r)) return;
    if (r->explains) weigh_wrong_result(r, trial, arrangement, &e);
    else r->values.outcome = ASSAY_WRONG;
}

/* A stray read here kills the process, so the progress says beforehand what to blame. */
static void run_against_pages(check_run *r, const assay_trial *trial) {
    const assay_judging *j = r->judging;
    const assay_problem *problem = r->subject->problem;
    assay_progress *progress = j->session.judge->buffers.device.progress;
    const bool is_one_at_a_time = j->settings.one_buffer_at_a_time;
    for (assay_placement placement = ASSAY_AT_PAGE_END; placement <= ASSAY_AT_PAGE_START; placement++)
        for (int number = is_one_at_a_time ? 0 : ASSAY_WORKSPACE; number < ASSAY_BUFFER_COUNT && goes_on(r); number++) {
            if (!assay_uses_buffer(problem, number)) continue;
            ASSAY_WRITE(progress->unmapped, "%s of %s",
                        placement == ASSAY_AT_PAGE_END ? "past the end" : "before the start",
                        is_one_at_a_time ? assay_buffer_name(problem, number) : "a buffer");
            run_round(r, trial, (assay_arrangement){placement, is_one_at_a_time ? 1U << number : ~0U});
        }
    if (!j->session.is_device_lost) progress->unmapped[0] = '\0';
}

static void run_plan(check_run *r, const assay_check_plan *plan, int first) {
    r->judging->session.judge->buffers.device.progress->check = plan->check;
    for (int i = first; i < plan->count && goes_on(r); i++) {
        assay_trial trial = plan->trial[i];
        r->previous = i > 0 ? &plan->trial[i - 1] : NULL;
        for (; trial.recipe.round < trial.recipe.rounds && goes_on(r); trial.recipe.round++) {
            if (plan->check == ASSAY_PAGES) run_against_pages(r, &trial);
            else if (plan->check == ASSAY_REPEAT && i == plan->count - 1) run_round(r, &trial, moved);
            else run_round(r, &trial, between_guards);
        }
    }
}

bool assay_plan_holds(assay_judging *j, const assay_subject *subject, const assay_check_plan *plan) {
    check_run r = {.judging = j, .subject = subject};
    run_plan(&r, plan, 0);
    return goes_on(&r);
}

static assay_check_outcome not_run(const char *reason) {
    assay_check_outcome outcome = {0};
    ASSAY_WRITE(outcome.detail, "%s", reason);
    return outcome;
}

static assay_check_outcome stopped(const assay_judging *j) {
    if (j->session.is_device_lost) return not_run("the device was lost");
    const assay_mishap *mishap = &j->session.mishap;
    assay_check_outcome outcome = {0};
    ASSAY_WRITE(outcome.detail, "%s%s", mishap->outcome == ASSAY_SKIPPED ? ASSAY_SKIPPED_CHECK : "", mishap->detail);
    return outcome;
}

/* A check has one outcome. A kernel that both strays and is wrong gets `memory` in the first check that shows it and
 * `wrong` in the others, so that neither hides the other. */
static assay_check_outcome outcome_of(const check_run *r, assay_check_id check) {
    assay_judging *j = r->judging;
    assay_check_outcome outcome = r->values;
    if (r->damage.is_found && !outcome.died && (!has_failed(r) || !has_outcome(j->verdict, ASSAY_MEMORY))) {
        outcome = (assay_check_outcome){.outcome = ASSAY_MEMORY};
        ASSAY_WRITE(outcome.cause, "%s", r->damage.cause);
        ASSAY_WRITE(outcome.detail, "%s", r->damage.detail);
    }
    if (outcome.outcome == ASSAY_MEMORY && has_failed(r)) {
        ASSAY_APPEND(outcome.detail, "; and %s", r->values.detail);
        j->straying_check = check;
        j->values_behind_stray = r->values;
        j->values_behind_stray.ran = true;
    }
    if (outcome.outcome == ASSAY_PASS && j->has_stopped) return stopped(j);
    if (outcome.outcome == ASSAY_PASS && r->lacks_execution) return not_run(j->session.mishap.detail);
    if (outcome.outcome == ASSAY_PASS && r->is_inconclusive)
        return not_run("the declared arithmetic may err by more than a term, and it did");
    outcome.ran = true;
    return outcome;
}

/* The first run of `repeat` would be that of `real` again. */
static bool has_first_run(const assay_judging *j, const assay_check_plan *plan) {
    return plan->check == ASSAY_REPEAT && j->has_real_digest && plan->trial[0].is_measured &&
           plan->trial[0].recipe.padding == ASSAY_PAD_WITH_ZEROS;
}

/* A wrong scale fails the first trial of `full`, but only a later one, with scales that all differ, can name it. */
static void look_for_wrong_scale(check_run *r, const assay_check_plan *plan) {
    if (plan->check != ASSAY_FULL || r->values.outcome != ASSAY_WRONG || r->values.insight != ASSAY_NO_CAUSE) return;
    for (int i = 0; i < plan->count; i++) {
        const assay_fill *fill = plan->trial[i].recipe.fill;
        if (fill[ASSAY_SCALE_X].values != ASSAY_FULL_BITS && fill[ASSAY_SCALE_Y].values != ASSAY_FULL_BITS) continue;
        check_run later = {.judging = r->judging, .subject = r->subject, .explains = true};
        run_plan(&later, plan, i);
        if (later.values.died || later.values.insight == ASSAY_STRUCTURAL_CAUSE) r->values = later.values;
        return;
    }
}

assay_check_outcome assay_run_check(assay_judging *j, assay_check_id check) {
    if (j->has_stopped) return stopped(j);
    if (check == ASSAY_PAGES && !j->session.judge->buffers.device.memory->map)
        return not_run("the backend's memory cannot leave pages unmapped");
    assay_check_plan plan;
    assay_plan_check(&j->subject, check, &plan);
    if (plan.count == 0) return not_run(plan.reason);
    if (plan.hides_terms) j->notes |= ASSAY_NOTE_HIDDEN_TERMS;
    check_run r = {.judging = j, .subject = &j->subject, .explains = true};
    r.has_digest = has_first_run(j, &plan);
    r.digest = j->real_digest;
    run_plan(&r, &plan, r.has_digest ? 1 : 0);
    look_for_wrong_scale(&r, &plan);
    return outcome_of(&r, check);
}
