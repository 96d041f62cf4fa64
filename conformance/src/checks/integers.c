/* The checks on integers that sum exactly: `signs`, `wide` and `cancel`. */
#include "bounds.h"
#include "lift.h"
#include "planners.h"
#include <assay/arithmetic.h>
#include <math.h>

enum {
    FEW_ROUNDS = 256,    /* every case gets so many, if they show all its terms */
    FEW_WINDOWS = 64,    /* every case gets so many, if they cover a long sum */
    SPREAD_TERMS = 2048, /* nonzero elements over all rounds, so that every 256th of a sum has some */
    TERMS_IN_VIEW = 32,  /* that each result should have had over all rounds, so that none goes without */
    LONG_BLOCK = 16,
    OTHER_ENDS = 3,        /* ways of sharing out the rows of a grouped matmul, beside the case's own */
    DRAWS_OF_SIGNS = 4,    /* where every value is 1 or -1, each draw shows a misplaced one half of the time */
    RELU6_EXPONENT = 3,    /* of the first power of two above 6 */
    DOUBLE_ROUNDING = 512, /* results that are sure to show a second rounding, which one in twenty does */
};

/* Rounds that may be the only ones to show a lost term are worth more work than others. */
static const double lost_term_budget = 64 * ASSAY_LARGE_BUDGET;

static double rounds_to_spread_terms(const assay_subject *s, const assay_recipe *recipe) {
    const double elements = s->longest_table.elements[recipe->thinned];
    const double rounds = ceil(SPREAD_TERMS * (double)recipe->period / fmax(elements, 1));
    return fmin(rounds, s->needs_more_draws ? SPREAD_TERMS : FEW_ROUNDS);
}

/* A lost stretch of the sum shows only in a round whose table lies on it. */
static void add_sweep(const assay_subject *s, assay_recipe *recipe) {
    const double windows = (double)s->longest_table.windows;
    const int affordable = assay_affordable(s, windows, lost_term_budget);
    const double to_cover_sum = windows <= FEW_WINDOWS ? windows : fmin(affordable, FEW_ROUNDS);
    const double steps = fmax(to_cover_sum, rounds_to_spread_terms(s, recipe));
    recipe->rounds = (int)fmax(recipe->rounds, ASSAY_FIRST_WINDOWS + steps);
    recipe->sweep = recipe->rounds - ASSAY_FIRST_WINDOWS;
    recipe->swept_table = s->longest_table.period_choice;
}

/* Thinned data hides terms, and each further round shows others. */
static void set_rounds(const assay_subject *s, bool shows_lost_terms, assay_trial *trial, assay_check_plan *plan) {
    assay_recipe *recipe = &trial->recipe;
    const bool is_among_zeros = s->pads_sum && recipe->padding == ASSAY_PAD_WITH_ZEROS;
    recipe->rounds = assay_affordable(s, recipe->period, shows_lost_terms ? lost_term_budget : ASSAY_LARGE_BUDGET);
    if (!shows_lost_terms) return;
    const double to_reach_every_result = ceil(TERMS_IN_VIEW * recipe->period / fmax(s->table_terms, 1));
    const double enough = fmax(to_reach_every_result, rounds_to_spread_terms(s, recipe));
    const double least = recipe->period <= FEW_ROUNDS ? recipe->period : fmin(enough, recipe->period);
    recipe->rounds = (int)fmax(recipe->rounds, least);
    if (s->declared.transform || s->needs_more_draws) {
        const double budget = s->needs_more_draws ? lost_term_budget : ASSAY_SMALL_BUDGET;
        const int draws = assay_affordable(s, DRAWS_OF_SIGNS, budget / recipe->period);
        if (draws > 1) recipe->rounds = (int)assay_max(recipe->rounds, (int64_t)draws * recipe->period);
    }
    if (is_among_zeros) add_sweep(s, recipe);
    plan->hides_terms |= recipe->rounds < recipe->period || is_among_zeros;
}

/* Whether rounding the sum to an integer result changes nothing, however early it is done. */
static bool is_whole_already(const assay_subject *s, const assay_trial *trial) {
    if (s->declared.transform || s->has_inexact_factors || s->problem->curve || s->problem->gate) return false;
    return assay_result_format(s)->integer && trial->unit >= 1;
}

/* A transform must land within half a term, so its sums are kept as short as its bound needs. Where even one term is
 * too much for the bound, the kernel may still do it, and passes if it does. */
bool assay_small_integers(const assay_subject *s, assay_goal goal, assay_trial *trial) {
    if (goal.deviation == 0) goal.deviation = INFINITY;
    if (s->declared.transform) {
        goal.largest = 1;
        goal.deviation = fmin(goal.deviation, 0.5 / assay_transform_error(s));
        goal.deviation = fmin(goal.deviation, ldexp(1, s->visible_bits - 3));
    }
    if (!assay_fit_exact(s, goal, trial)) return false;
    if (s->declared.transform) {
        trial->tolerance.absolute = 0.499 * trial->unit;
        trial->is_inconclusive = assay_transform_error(s) * trial->deviation > 0.5 * trial->unit;
    } else {
        trial->tolerance.grain = fmin(trial->unit, s->beta == 0 ? 1 : fmin(fabs(s->beta), 1));
    }
    if (trial->addends > 0 && !is_whole_already(s, trial))
        assay_allow_early_rounding(s, trial->addends, &trial->tolerance);
    assay_allow_early_saturation(s, trial);
    return true;
}

bool assay_signs_trial(const assay_subject *s, assay_trial *trial) {
    *trial = assay_blank_trial(ASSAY_SIGNS);
    if (assay_small_integers(s, (assay_goal){.largest = 3, .has_addends = true}, trial)) return true;
    return assay_small_integers(s, (assay_goal){.largest = 3}, trial);
}

/* Emulations of f32 are exact only up to 11 bits in an operand. */
static int wide_magnitude(const assay_subject *s) {
    const bool is_f64 = s->normal.greatest > ilogb(assay_format_of(ASSAY_F32)->largest) && !s->declared.half_range;
    return is_f64 ? 1 << 24 : 1 << 11;
}

/* The longest summed link, which pairs exactly. Failing that, the one with the most taps. -1 if there is neither. */
static int link_to_pair(const assay_subject *s) {
    const assay_geometry table = assay_geometry_of(&s->table);
    int best = assay_longest_summed_link(&table);
    if (best >= 0) return best;
    int64_t most = 1;
    for (int i = 0; i < table.links; i++) {
        const assay_link *link = &table.link[i];
        if (!link->slides || link->length[s->operand[1]] <= most) continue;
        best = i;
        most = link->length[s->operand[1]];
    }
    return best;
}

/* NULL, or why there is no such trial. */
static const char *cancelling_trial(const assay_subject *s, assay_trial *trial) {
    *trial = assay_blank_trial(ASSAY_CANCEL);
    assay_recipe *recipe = &trial->recipe;
    recipe->sparsity = ASSAY_PAIRED;
    recipe->link = link_to_pair(s);
    if (s->declared.transform) return ASSAY_TRANSFORM_IS_INEXACT;
    if (recipe->link < 0) return "no sum has two terms";
    if (s->is_aliased[0] || (s->operands == 2 && s->is_aliased[1])) return "an operand's elements share memory";
    const bool sums_masked_rows = s->problem->groups > 1 && s->problem->direction == ASSAY_BACKWARD_Y &&
                                  s->problem->tensor[ASSAY_OUT].length[0] > 1;
    if (sums_masked_rows) return "each group's sums have a length of their own";
    recipe->chosen = s->operands == 2 && (assay_is_signed(s, 1) || s->geometry.link[recipe->link].slides);
    if (!assay_is_signed(s, recipe->chosen)) return "the operands have no sign";
    if (s->declared.requantised_bits && recipe->chosen == 0) return "y has no sign, and x is quantised";
    const assay_goal goal = {.largest = wide_magnitude(s), .deviation = assay_exact_limit(s) / 16, .may_shift = true};
    return assay_fit_exact(s, goal, trial) ? NULL : ASSAY_NO_EXACT_DATA;
}

/* Whether the format has nothing far below 1. */
static bool is_coarse(const assay_format *format) { return format->integer || format->storage_bits < 8; }

static double seen_unit(const assay_trial *trial) {
    return ldexp(trial->unit, trial->recipe.fill[ASSAY_SCALE_OUT].exponent);
}

/* Pairs stay within a block of scales, so `cancel` cannot show the loss of a whole block. The other checks do, if no
 * block is short. A small case is not left to that. */
static bool has_only_long_blocks(const assay_subject *s) {
    const int64_t block = assay_scaled_stretch(s->problem);
    if (block == 0) return true;
    const int64_t last = (int64_t)s->longest_sum % block;
    const bool has_fine_result = assay_result_format(s)->bits >= assay_format_of(ASSAY_BF16)->bits;
    return assay_is_large(s) && has_fine_result && block >= LONG_BLOCK && (last == 0 || last >= LONG_BLOCK);
}

/* Whether `cancel` has no zeros, and leaves so small an answer that any lost term would change it. */
static bool cancel_shows_every_term(const assay_subject *s) {
    assay_trial trial;
    if (s->has_inexact_factors) return false; /* their rounding gets room in proportion to the large terms */
    const bool sums_rows_of_groups = s->problem->groups && s->problem->direction == ASSAY_BACKWARD_Y;
    if (sums_rows_of_groups || s->problem->gate || cancelling_trial(s, &trial)) return false;
    const assay_format *result = assay_result_format(s);
    const bool has_all_terms =
        trial.recipe.period == 1 && (!s->pads_sum || trial.recipe.padding == ASSAY_PAD_WITH_PAIRS);
    return has_all_terms && !s->geometry.link[trial.recipe.link].slides &&
           (!is_coarse(result) || seen_unit(&trial) >= 1) && has_only_long_blocks(s);
}

/* Whether the result's rounding, or the tolerance, could swallow a term of 1. */
static bool can_hide_a_term(const assay_subject *s, const assay_trial *trial) {
    const assay_format *result = assay_result_format(s);
    if (trial->addends > 0 && s->declared.rounds_before_adding) return true;
    if (is_coarse(result) && seen_unit(trial) < 1) return true;
    const double usual_answer = trial->deviation * sqrt(s->table_terms / fmax(s->terms, 1));
    const double last_place = is_coarse(result) ? trial->unit / seen_unit(trial) : trial->unit;
    return 5 * usual_answer + trial->addends > ldexp(last_place, s->visible_bits);
}

/* The least value that is sure to come out of the result's rounding as more than 0. */
static double least_visible(const assay_subject *s) {
    const assay_format *result = assay_result_format(s);
    return result->integer ? 1 : ldexp(1, result->min_exponent - (result->storage_bits < 8));
}

/* Whether even a usual sum of the trial rounds to 0, under an alpha that the checks cannot choose. */
static bool is_hidden_by_alpha(const assay_subject *s, const assay_trial *trial) {
    if (!assay_has_small_alpha(s) || trial->deviation == 0) return false;
    return trial->deviation * seen_unit(trial) / trial->unit < least_visible(s) / 2;
}

/* Only `real` has scales that are no powers of two, and its bound must be able to show their loss. */
static bool is_hidden_by_transform(const assay_subject *s) {
    if (!s->declared.transform) return false;
    const bool has_scales = assay_has_scales(s->problem) || s->problem->has_scale_out;
    if (has_scales && assay_transform_error(s) > 1.0 / 64) return true;
    return is_coarse(assay_result_format(s)) && (s->problem->curve || s->problem->gate);
}

/* With a few rows among many groups, most groups' weights would never be read. */
static void add_rows_for_empty_groups(const assay_subject *s, assay_trial trial, assay_check_plan *plan) {
    const int64_t rows = assay_used_rows(s->problem);
    int64_t empty_groups = 0;
    for (int64_t group = 0; group < s->problem->groups; group++)
        empty_groups += assay_rows_of_group(s->problem, group).count == 0;
    if (rows == 0 || empty_groups == 0) return;
    trial.recipe.has_other_ends = true;
    trial.recipe.fills_empty_groups = true;
    trial.recipe.rounds = assay_affordable(s, (double)assay_ceil_div(empty_groups, rows), ASSAY_LARGE_BUDGET);
    assay_add_trial(plan, &trial);
}

static void add_other_shares(const assay_subject *s, assay_trial trial, assay_check_plan *plan) {
    trial.recipe.has_other_ends = true;
    trial.recipe.rounds = assay_affordable(s, OTHER_ENDS, ASSAY_LARGE_BUDGET);
    assay_add_trial(plan, &trial);
}

/* A plain function is promised ends of the same total. */
static void add_other_totals(const assay_subject *s, assay_trial trial, assay_check_plan *plan) {
    if (s->has_constant_factors) return;
    trial.recipe.has_other_ends = true;
    trial.recipe.has_other_total = true;
    trial.recipe.rounds = 2;
    assay_add_trial(plan, &trial);
}

/* A narrow transform gets sums so small that a ReLU with a ceiling would pass. A power of two costs it no precision. */
static void add_raised_sums(const assay_subject *s, assay_trial trial, assay_check_plan *plan) {
    const double factor = ldexp(1, RELU6_EXPONENT);
    if (!s->declared.transform || !s->problem->relu || s->problem->gate || trial.deviation >= factor) return;
    if (assay_operand_format(s, 1)->storage_bits < 8 || assay_result_format(s)->size == 1) return;
    if (assay_has_zero_point(s, 1)) return;
    trial.recipe.fill[s->operand[1]].exponent += RELU6_EXPONENT;
    trial.recipe.rounds = (int)assay_min(trial.recipe.rounds, DRAWS_OF_SIGNS);
    trial.unit *= factor;
    trial.deviation *= factor;
    trial.tolerance.absolute *= factor;
    assay_add_trial(plan, &trial);
}

static bool has_only_spare_rows(const assay_subject *s) {
    return s->results == 0 && assay_elements(&s->problem->tensor[s->geometry.roles.result]) > 0;
}

void assay_plan_signs(const assay_subject *s, assay_check_plan *plan) {
    assay_trial trial;
    plan->reason = "group_ends gives no group a row, so no result would be judged";
    if (s->has_constant_factors && has_only_spare_rows(s)) return;
    plan->reason = "the transform's bound would hide a wrong scale or activation";
    if (is_hidden_by_transform(s)) return;
    plan->reason = "alpha makes every sum of the unsigned operands negative, which the result would not show";
    if (assay_cuts_off_every_sum(s)) return;
    plan->reason = ASSAY_NO_EXACT_DATA;
    if (!assay_signs_trial(s, &trial)) return;
    const bool hides_sums = is_hidden_by_alpha(s, &trial);
    const bool must_show_terms = hides_sums || !cancel_shows_every_term(s);
    const bool needs_small_sums = must_show_terms && (hides_sums || can_hide_a_term(s, &trial));
    set_rounds(s, must_show_terms && !needs_small_sums, &trial, plan);
    assay_add_trial(plan, &trial);
    add_raised_sums(s, trial, plan);
    if (s->problem->groups > 1) {
        add_other_shares(s, trial, plan);
        add_rows_for_empty_groups(s, trial, plan);
    }
    if (s->problem->groups) add_other_totals(s, trial, plan);
    if (!needs_small_sums) return;

    trial = assay_blank_trial(ASSAY_SIGNS);
    const assay_goal goal = {.largest = 1, .deviation = ldexp(0.2, s->visible_bits), .shows_units = true};
    if (!assay_small_integers(s, goal, &trial)) return;
    const bool cannot_thin = s->is_aliased[0] && s->is_aliased[1];
    if (assay_has_unsigned_operands(s) && cannot_thin && trial.deviation > assay_result_format(s)->largest) {
        plan->count = 0;
        plan->reason = "the operands have no sign and share memory, so every sum saturates the result";
        return;
    }
    if (hides_sums && is_hidden_by_alpha(s, &trial)) {
        plan->count = 0;
        plan->reason = "alpha is so small that every sum rounds to 0";
        return;
    }
    set_rounds(s, true, &trial, plan);
    plan->hides_terms |= s->has_constant_factors && seen_unit(&trial) < least_visible(s) / 2;
    assay_add_trial(plan, &trial);
}

void assay_plan_wide(const assay_subject *s, assay_check_plan *plan) {
    const int result_bits = assay_result_format(s)->bits;
    const double deviation = fmin(ldexp(1, result_bits + 5), assay_exact_limit(s) / 16);
    const assay_goal goal = {.largest = wide_magnitude(s), .deviation = deviation, .may_shift = true};
    assay_trial trial = assay_blank_trial(ASSAY_WIDE);
    plan->reason = s->declared.transform ? ASSAY_TRANSFORM_IS_INEXACT : ASSAY_NO_EXACT_DATA;
    if (s->declared.transform || !assay_fit_exact(s, goal, &trial)) return;
    if (result_bits < s->declared.partial_bits && s->results > 0)
        trial.recipe.rounds = assay_affordable(s, ceil(DOUBLE_ROUNDING / (double)s->results), ASSAY_LARGE_BUDGET);
    assay_add_trial(plan, &trial);
}

void assay_plan_cancel(const assay_subject *s, assay_check_plan *plan) {
    assay_trial trial;
    plan->reason = cancelling_trial(s, &trial);
    if (plan->reason) return;
    set_rounds(s, false, &trial, plan);
    assay_add_trial(plan, &trial);
}
