/* Takes a variant through the checks. Each check goes through four stages, which have a folder or a file each:
 *
 *     plan its trials (checks/) -> make their data (data/) -> execute (session.c, memory/) -> assess (assess/)
 */
#include "checking.h"
#include <assay/arithmetic.h>
#include <assay/text.h>
#include <math.h>

/* A failure in a process that later died stands, even if the check passes now. */
static assay_check_outcome with_history(const assay_check_outcome *earlier, assay_check_outcome now) {
    if (!earlier->ran || !assay_is_failure(earlier->outcome) || assay_is_failure(now.outcome)) return now;
    assay_check_outcome kept = *earlier;
    if (!now.ran || kept.outcome == ASSAY_UNSTABLE) return kept;
    kept.outcome = ASSAY_UNSTABLE;
    ASSAY_WRITE(kept.cause, "fails only sometimes");
    ASSAY_APPEND(kept.detail, "; a fresh worker then passed this check");
    return kept;
}

static void run_checks(assay_judging *j) {
    assay_progress *progress = j->session.judge->buffers.device.progress;
    const assay_check_outcome *earlier = j->settings.earlier;
    if (earlier) memcpy(progress->checks, earlier, sizeof progress->checks);
    for (assay_check_id check = 0; check < ASSAY_CHECKS; check++) {
        assay_check_outcome *outcome = &j->verdict->checks[check];
        if (earlier && earlier[check].died) *outcome = earlier[check];
        else if (!(j->settings.checks >> check & 1)) ASSAY_WRITE(outcome->detail, "it was not selected");
        else if (earlier) *outcome = with_history(&earlier[check], assay_run_check(j, check));
        else *outcome = assay_run_check(j, check);
        progress->checks[check] = *outcome;
    }
}

static bool has_failure(const assay_verdict *verdict) {
    for (int check = 0; check < ASSAY_CHECKS; check++)
        if (assay_is_failure(verdict->checks[check].outcome)) return true;
    return false;
}

/* Runs the cancelling sums that a full accumulator would get exactly, and reads the bits from what is left of them. */
static void measure_accumulator(assay_judging *j) {
    const assay_declaration *own = &j->subject.declared;
    assay_subject strict = j->subject;
    assay_subject_declare(&strict,
                          (assay_declaration){.input_bits = own->input_bits, .overread_bytes = own->overread_bytes});
    if (assay_has_tail(j->subject.problem) || own->requantised_bits) return; /* they would blur the measure */
    if (own->accumulator_bits == strict.declared.accumulator_bits || strict.results == 0) return;
    assay_check_plan plan;
    assay_plan_check(&strict, ASSAY_CANCEL, &plan);
    if (plan.count == 0) return;
    assay_trial *trial = &plan.trial[0];
    trial->is_measured = true;
    j->session.judge->buffers.device.progress->check = ASSAY_CANCEL;
    assay_execution e;
    if (strict.geometry.link[trial->recipe.link].slides || !assay_try(j, &strict, trial, &e)) return;
    const double error = sqrt(e.comparison.squared_error / (double)e.comparison.compared);
    if (error == 0) return;
    const long bits = lround(log2(trial->deviation / error));
    j->verdict->accumulator_bits = (int)assay_clamp(bits, 1, strict.declared.accumulator_bits);
}

static void write_notes(unsigned notes, assay_verdict *verdict) {
    static const struct {
        unsigned note;
        const char *text;
    } texts[] = {
        {ASSAY_NOTE_HIDDEN_TERMS, "some terms were zero in every round"},
        {ASSAY_NOTE_SPREAD, "NaN or infinity spreads"},
        {ASSAY_NOTE_INFINITY_TO_NAN, "infinity becomes NaN"},
        {ASSAY_NOTE_FLUSHED_INPUT, "flushes subnormal inputs"},
        {ASSAY_NOTE_FLUSHED_RESULT, "flushes subnormal results"},
        {ASSAY_NOTE_SATURATED, "infinity saturates"},
    };
    for (int i = 0; i < ASSAY_COUNT(texts); i++)
        if (notes & texts[i].note) ASSAY_APPEND(verdict->notes, "%s%s", verdict->notes[0] ? "; " : "", texts[i].text);
}

/* A pass needs a check that ran, and `signs` among them if it was asked for, since that is what shows a lost term. */
static void refuse_empty_pass(const assay_judging *j) {
    assay_verdict *verdict = j->verdict;
    int lacking = -1;
    bool any_ran = false;
    for (int check = ASSAY_CHECKS - 1; check >= 0; check--) {
        any_ran |= verdict->checks[check].ran;
        if (j->settings.checks >> check & 1 && !verdict->checks[check].ran) lacking = check;
    }
    if (any_ran && lacking != ASSAY_SIGNS) return;
    verdict->outcome = ASSAY_UNJUDGED;
    ASSAY_WRITE(verdict->cause, "no check can show a lost term");
    ASSAY_WRITE(verdict->detail, "%s did not run: %s", assay_check_name(lacking), verdict->checks[lacking].detail);
}

/* The device can also be lost in the runs that follow the checks. */
static void blame_lost_device(const assay_judging *j) {
    const assay_check_id check = j->session.judge->buffers.device.progress->check;
    assay_check_outcome *outcome = &j->verdict->checks[check];
    if (outcome->died) return;
    *outcome = (assay_check_outcome){.ran = true, .outcome = ASSAY_ERROR, .died = true};
    ASSAY_WRITE(outcome->cause, "%s", j->session.mishap.cause);
    ASSAY_WRITE(outcome->detail, "%s", j->session.mishap.detail);
}

/* Where no other check shows the wrong values that came with a stray write, their own check does. The verdict has been
 * summarised, so it still leads with that write. */
static void show_values_behind_stray(const assay_judging *j) {
    const assay_check_outcome *values = &j->values_behind_stray;
    if (!values->ran || j->verdict->checks[j->straying_check].died) return;
    for (int check = 0; check < ASSAY_CHECKS; check++) {
        const assay_outcome other = j->verdict->checks[check].outcome;
        if (other == values->outcome || other == ASSAY_WRONG || other == ASSAY_IMPRECISE) return;
    }
    j->verdict->checks[j->straying_check] = *values;
}

static void judge_prepared(assay_judging *j) {
    assay_verdict *verdict = j->verdict;
    assay_subject_init(&j->subject, &j->session.own.problem, j->session.variant->declaration);
    if (j->settings.has_constant_factors) assay_subject_keep_factors(&j->subject);
    j->subject.has_workspace = j->session.own.workspace_bytes > 0;
    run_checks(j);
    if (has_failure(verdict)) assay_find_imprecision(j);
    else if (verdict->checks[ASSAY_CANCEL].ran && !j->has_stopped) measure_accumulator(j);
    if (j->session.is_device_lost) blame_lost_device(j);
    write_notes(j->notes, verdict);

    if (has_failure(verdict)) assay_verdict_summarise(verdict);
    else if (j->has_stopped) assay_report_mishap(&j->session, verdict);
    else refuse_empty_pass(j);
    show_values_behind_stray(j);
}

static void mark_not_run(assay_verdict *verdict, const char *reason) {
    for (int check = 0; check < ASSAY_CHECKS; check++) ASSAY_WRITE(verdict->checks[check].detail, "%s", reason);
}

void assay_judge_variant(assay_judge *judge, const assay_problem *problem, const assay_variant *variant,
                         assay_settings settings, assay_verdict *verdict) {
    *verdict = (assay_verdict){.error = -1};
    assay_judging j = {.settings = settings, .verdict = verdict};
    assay_error refusal;
    if (!assay_session_begin(&j.session, judge, problem, variant, settings.seed)) {
        assay_report_mishap(&j.session, verdict);
        mark_not_run(verdict, "the variant was not prepared");
    } else if (assay_check_declared(problem, variant->declaration, &refusal) != ASSAY_OK) {
        verdict->outcome = ASSAY_UNJUDGED;
        ASSAY_WRITE(verdict->cause, "its declaration is refused");
        ASSAY_WRITE(verdict->detail, "%s", refusal.message);
        mark_not_run(verdict, "the declaration is refused");
    } else if (settings.checks) {
        verdict->elements = assay_elements(&problem->tensor[assay_roles_of(problem->direction).result]);
        judge_prepared(&j);
    }
    assay_session_end(&j.session, verdict);
}
