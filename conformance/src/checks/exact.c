/* Every intermediate of a sum, in any order, is the sum of some of its terms. With K terms of magnitude at most t, that
 * stays under K t. If the terms are independent with total variance V, it strays from its mean by more than
 * 10 sqrt(V) + 33 t with a probability under 2 exp(-50) (Bernstein). With random signs, the same holds for
 * 10 t sqrt(K) (Hoeffding).
 *
 * Where a sum is padded with copies of its terms, each term counts with the sum of its copies' random signs. The
 * inequality applies a second time, which costs another factor of 10. */
#include "exact.h"
#include "bounds.h"
#include "lift.h"
#include <assay/arithmetic.h>
#include <math.h>

enum {
    SCALE_BINADES = 2, /* scales are 2^1 to 2^(1 + SCALE_BINADES), where there is room */
    ADDEND_LARGEST = 3,
    OUTPUT_BINADES = 6, /* that every format of scale_out has on each side of 1 */
    MOST_OUTPUT_BINADES = 14,
    MAX_PERIOD = 1 << 30,
    COPIES_FACTOR = 10,
};

/* Where x is quantised inside the kernel, each of its values takes that many more bits. */
double assay_exact_limit(const assay_subject *s) {
    return ldexp(1, s->declared.partial_bits - (int)assay_max(s->declared.requantised_bits - 1, 0));
}

/* The data, as far as its sums depend on it. */
typedef struct {
    const assay_subject *subject;
    double largest[2], period;
    int scale_binades;
    int scales, varying_scales; /* all of them, and those that stretch one term of a sum against another */
    bool is_fixed[2];           /* not independent from term to term */
    bool has_random_signs;
    bool is_padded_with_pairs;
    int doubled; /* the operand whose triples hold a 2, or -1 */
} model;

typedef struct {
    double peak, deviation;
} sums;

static double spread_of(const model *m) { return ldexp(1, m->scale_binades * m->varying_scales); }

/* The most that the scales multiply a whole sum by, beyond the least. */
static double stretch_of(const model *m) { return ldexp(1, m->scale_binades * (m->scales - m->varying_scales)); }

/* The largest magnitude in an operand, with the 2 of its triples. */
static double top_of(const model *m, int operand) {
    return operand == m->doubled ? fmax(m->largest[operand], 2) : m->largest[operand];
}

static sums sums_of(const model *m, double terms) {
    const double spread = spread_of(m);
    double top = spread;
    double mean = m->has_random_signs ? 0 : terms * spread / m->period;
    double variance = terms * spread * spread / m->period;
    for (int i = 0; i < 2; i++) {
        const double n = m->largest[i];
        top *= top_of(m, i);
        mean *= m->is_fixed[i] ? n : (n + 1) / 2;
        variance *= m->is_fixed[i] ? n * n : (n + 1) * (2 * n + 1) / 6;
        if (i == m->doubled) variance *= 4.0 / 3;
    }
    double peak = terms * top;
    if (!m->is_fixed[0] || !m->is_fixed[1]) peak = fmin(peak, mean + 10 * sqrt(variance) + 33 * top);
    if (m->has_random_signs) peak = fmin(peak, 10 * top * sqrt(terms));
    return (sums){peak, sqrt(variance + mean * mean)};
}

/* The sums that the kernel forms. Its answers are the table's, which may be shorter. */
static sums whole_sums(const model *m) {
    if (!m->is_padded_with_pairs) return sums_of(m, m->subject->table_terms);
    sums found = sums_of(m, m->subject->terms);
    found.peak *= COPIES_FACTOR;
    return found;
}

static int operand_to_thin(const model *m, assay_goal goal) {
    const assay_subject *s = m->subject;
    if (m->is_fixed[0] || m->is_fixed[1]) return m->is_fixed[0];
    if (goal.is_planted) return goal.planted_operand;
    /* A zero is stored as the zero point, which shortens none of the sums of stored values. */
    if (assay_has_zero_point(s, 0) != assay_has_zero_point(s, 1)) return assay_has_zero_point(s, 0);
    return assay_elements(&s->table.tensor[s->operand[1]]) > assay_elements(&s->table.tensor[s->operand[0]]);
}

/* The largest intermediate of any kernel, which may sum the stored values and the zero points apart. */
static double peak_of(const model *m, assay_goal goal) {
    const assay_subject *s = m->subject;
    if (!assay_has_zero_points(s->problem)) return whole_sums(m).peak;
    model stored = *m;
    stored.has_random_signs = false;
    for (int i = 0; i < 2; i++) {
        stored.largest[i] = assay_stored_magnitude(s, i, top_of(m, i));
        stored.is_fixed[i] |= assay_has_zero_point(s, i);
        stored.has_random_signs |= !stored.is_fixed[i] && assay_is_signed(s, i);
    }
    if (assay_has_zero_point(s, operand_to_thin(m, goal))) stored.period = 1;
    return whole_sums(&stored).peak;
}

static model model_of(const assay_subject *s, assay_goal goal, const assay_recipe *recipe) {
    const bool is_paired = recipe->sparsity == ASSAY_PAIRED;
    model m = {.subject = s,
               .largest = {1, 1},
               .period = 1,
               .scale_binades = SCALE_BINADES,
               .is_padded_with_pairs = recipe->padding == ASSAY_PAD_WITH_PAIRS,
               .doubled = is_paired ? recipe->chosen : -1};
    for (int i = 0; i < 2; i++) {
        const bool is_constant = is_paired && i != recipe->chosen && s->geometry.link[recipe->link].slides;
        m.is_fixed[i] = s->is_aliased[i] || is_constant;
        if (i >= s->operands) continue;
        m.largest[i] = fmin(goal.largest, floor(assay_largest_value(s, i)));
        m.has_random_signs |= !m.is_fixed[i] && assay_is_signed(s, i);
        if (!assay_has_scale(s, i)) continue;
        m.scales++;
        /* A scale that is the same along a sum moves all of it, and costs no bits unless something is added. */
        m.varying_scales += goal.has_addends || assay_scale_varies_along_sum(s->problem, i);
    }
    return m;
}

/* A zero hides its term, so the magnitudes shrink first. Scales that are all alike hide a wrong one, so that is last.
 */
static bool shrink(model *m) {
    const int larger = m->largest[1] > m->largest[0];
    const bool can_thin = !(m->is_fixed[0] && m->is_fixed[1]) && m->period < fmin(MAX_PERIOD, m->subject->table_terms);
    const int fewest_binades = can_thin ? 1 : 0;
    if (m->largest[larger] > 1) m->largest[larger] = floor(m->largest[larger] * 0.8);
    else if (m->scale_binades > fewest_binades && m->scales > 0) m->scale_binades--;
    else if (can_thin) m->period = ceil(m->period * 1.25);
    else return false;
    return true;
}

/* The most that the bias and beta's tensor add. A bias that joins the sum is scaled as a term is. */
static double addends_of(const model *m, assay_goal goal, double unit) {
    const assay_subject *s = m->subject;
    const double bias = s->problem->bias_joins_the_sum ? fmax(unit * spread_of(m), 1) : 1;
    return goal.has_addends ? ADDEND_LARGEST * (fabs(s->beta) + bias) : 0;
}

/* The largest partial sum that stays exact, and within `range` once it is scaled, counted in `unit`s. */
static double peak_limit(const model *m, assay_goal goal, double unit, double range) {
    const assay_subject *s = m->subject;
    const double f32_limit = ldexp(1, assay_format_of(ASSAY_F32)->bits);
    double limit = assay_exact_limit(s);
    /* Integer kernels commonly scale and add in f32. */
    if (goal.has_addends || (assay_sums_integers(s) && (s->alpha != 1 || assay_has_tail(s->problem))))
        limit = fmin(limit, f32_limit);
    const double addends = addends_of(m, goal, unit);
    if (goal.has_addends) {
        double finest = unit;
        if (s->beta != 0) finest = fmin(finest, fabs(s->beta));
        if (s->problem->add_bias) finest = fmin(finest, 1);
        limit = (limit * finest - addends) / unit;
    }
    /* The accumulator holds the sum both before alpha and after it. */
    const double before_alpha = s->alpha == 0 ? 1 : fmax(1 / fabs(s->alpha), 1);
    const double largest_factor = unit * before_alpha * stretch_of(m);
    const double after_alpha = (range - addends) / (unit * stretch_of(m));
    const double largest = s->has_constant_factors ? assay_unscaled_largest(s) : range;
    return fmin(fmin(limit, after_alpha), (largest - addends) / largest_factor);
}

/* Sums of stored values stay in the accumulator. Only those that stand for answers meet the narrower range of a tail.
 */
static bool sums_exactly(const model *m, assay_goal goal, double unit) {
    return whole_sums(m).peak <= peak_limit(m, goal, unit, assay_accumulator_largest(m->subject)) &&
           peak_of(m, goal) <= peak_limit(m, goal, unit, assay_unscaled_largest(m->subject));
}

static bool cancels_exactly(const assay_subject *s, const assay_recipe *recipe) {
    return recipe->sparsity == ASSAY_PAIRED && !s->geometry.link[recipe->link].slides;
}

/* The largest deviation at which the result's dtype holds the sums, since one that saturates or overflows hides its
 * terms. A few integer results should saturate all the same. */
static double deviation_in_range(const model *m, assay_goal goal, const assay_recipe *recipe, double unit) {
    const assay_format *result = assay_result_format(m->subject);
    double deviations = 16;
    if (result->size == 1) {
        if (cancels_exactly(m->subject, recipe)) return INFINITY;
        deviations = result->integer && goal.may_shift ? 2 : 4;
    }
    if (result->integer && cancels_exactly(m->subject, recipe)) return INFINITY;
    /* Only what is left of a cancelling sum reaches a gate. */
    const bool is_small_at_gate = m->subject->problem->gate && cancels_exactly(m->subject, recipe);
    const double largest = is_small_at_gate ? assay_format_in(m->subject, ASSAY_OUT)->largest : result->largest;
    return largest / unit / stretch_of(m) / deviations;
}

/* The binades that an operand may be scaled down by, with every product still normal. */
static int room_below(const assay_subject *s, assay_goal goal, int operand) {
    if (!goal.may_shift || operand >= s->operands) return 0;
    const int most = (int)assay_min(-assay_format_of(ASSAY_F16)->min_exponent, (-s->normal.least - 1) / 2);
    return (int)assay_min(-assay_operand_format(s, operand)->min_exponent, most);
}

static void write_fills(const model *m, assay_goal goal, const int exponent[2], assay_recipe *recipe) {
    const assay_subject *s = m->subject;
    for (int i = 0; i < s->operands; i++) {
        recipe->fill[s->operand[i]] = (assay_fill){
            .values = ASSAY_INTEGERS,
            .largest = (int)m->largest[i],
            .bits = (int)assay_min(assay_operand_format(s, i)->bits, assay_exact_input_bits(s)),
            .exponent = exponent[i],
        };
        recipe->is_centred[i] = assay_has_zero_point(s, i);
        if (assay_has_scale(s, i))
            recipe->fill[assay_scale_slot(i)] = (assay_fill){
                .values = ASSAY_POWERS, .signs = ASSAY_POSITIVE, .largest = m->scale_binades, .exponent = 1};
    }
    assay_slot addends[2];
    const int count = goal.has_addends ? assay_list_addends(s, addends) : 0;
    for (int i = 0; i < count; i++)
        recipe->fill[addends[i]] = (assay_fill){.values = ASSAY_INTEGERS, .largest = ADDEND_LARGEST, .bits = 2};
    recipe->period = (int)m->period;
    recipe->thinned = m->period > 1 ? operand_to_thin(m, goal) : 0;
}

/* The exponent of scale_out before any shift: it brings a unit to 1, unless the addends have a unit of their own. */
static int output_exponent(const assay_subject *s, assay_goal goal, double unit) {
    if (!s->problem->has_scale_out) return 0;
    if (s->problem->gate) return goal.shows_units ? 0 : -1;
    const int greatest = (int)assay_min(ilogb(assay_format_in(s, ASSAY_SCALE_OUT)->largest), MOST_OUTPUT_BINADES);
    return goal.has_addends ? 1 : (int)assay_clamp(-ilogb(unit), -OUTPUT_BINADES, greatest);
}

static int output_room(const assay_subject *s, assay_goal goal, int exponent) {
    if (!s->problem->has_scale_out || !goal.may_shift || s->problem->gate) return 0;
    const int least = (int)assay_max(assay_format_in(s, ASSAY_SCALE_OUT)->min_exponent, s->normal.least / 3);
    return (int)assay_max(exponent - least, 0);
}

static assay_lift lift_of(const model *m, assay_goal goal) {
    if (!assay_has_small_alpha(m->subject)) return (assay_lift){0};
    const double largest[] = {top_of(m, 0), top_of(m, 1)};
    const double peak = ldexp(fmin(peak_of(m, goal), assay_exact_limit(m->subject)) * stretch_of(m), m->scales + 1);
    return assay_lift_for(m->subject, largest, ldexp(1, 1 + SCALE_BINADES), fmax(peak, 1));
}

static bool fit(const assay_subject *s, assay_goal goal, assay_trial *trial) {
    assay_recipe *recipe = &trial->recipe;
    model m = model_of(s, goal, recipe);
    const assay_lift lift = lift_of(&m, goal);
    double unit = ldexp(s->alpha == 0 ? 1 : fabs(s->alpha), m.scales + lift.total);
    const int output = output_exponent(s, goal, unit);
    const int room_in_output = output_room(s, goal, output);
    const int raised = goal.shows_units && ldexp(unit, output) < 1 && assay_result_format(s)->integer && !lift.total;
    unit = ldexp(unit, raised);
    const int room[] = {room_below(s, goal, 0), room_below(s, goal, 1)};
    /* A transform errs by the size of all that it sums, and so do the partial sums behind an answer of 0. */
    const bool counts_whole_sum = s->declared.transform || cancels_exactly(s, recipe);

    double deviation;
    double in_range;
    for (;;) {
        deviation = counts_whole_sum ? whole_sums(&m).deviation : sums_of(&m, s->table_terms).deviation;
        in_range = deviation_in_range(&m, goal, recipe, s->problem->gate ? unit : ldexp(unit, output));
        const double wanted =
            fmin(goal.deviation, fmax(ldexp(in_range, room[0] + room[1] + room_in_output), 2 * spread_of(&m)));
        const bool is_exact = sums_exactly(&m, goal, unit);
        if (is_exact && deviation <= fmax(wanted, spread_of(&m))) break;
        if (shrink(&m)) continue;
        if (!is_exact) return false;
        break;
    }

    const int excess = deviation > in_range ? (int)ceil(log2(deviation / in_range)) : 0;
    const int by_output = (int)assay_min(room_in_output, excess);
    const int shift = excess - by_output;
    if (s->problem->has_scale_out)
        recipe->fill[ASSAY_SCALE_OUT] =
            (assay_fill){.values = ASSAY_POWERS, .signs = ASSAY_POSITIVE, .exponent = output - by_output};
    const int first = (int)assay_min(room[0], assay_max(shift / 2, shift - room[1]));
    const int second = (int)assay_min(room[1], shift - first);
    write_fills(&m, goal, (const int[]){raised - first, -second}, recipe);
    assay_apply_lift(s, lift, recipe);
    trial->unit = ldexp(unit, -first - second);
    trial->deviation = whole_sums(&m).deviation * trial->unit * stretch_of(&m);
    trial->addends = addends_of(&m, goal, unit);
    return true;
}

/* Pairs that cancel keep every term of a padded sum in play. Zeros serve where the pairs would have to be thinned so
 * far that the table's sums were empty. */
bool assay_fit_exact(const assay_subject *s, assay_goal goal, assay_trial *trial) {
    goal.has_addends &= assay_has_addends(s);
    if (s->pads_sum && !goal.is_planted && assay_cancelling_operand(s->problem) != ASSAY_SLOTS) {
        trial->recipe.padding = ASSAY_PAD_WITH_PAIRS;
        if (fit(s, goal, trial) && 4.0 * trial->recipe.period <= s->table_terms) return true;
    }
    trial->recipe.padding = ASSAY_PAD_WITH_ZEROS;
    return fit(s, goal, trial);
}
