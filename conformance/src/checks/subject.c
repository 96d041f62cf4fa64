#include "subject.h"
#include "planners.h"
#include <assay/arithmetic.h>
#include <math.h>

/* Honest emulations of f32 and f64 are exact only up to so many bits in an operand. */
enum { EMULATED_BITS = 11 };

static double stand_in_for(double factor) {
    if (factor == 0 || fabs(factor) == 1) return factor;
    return copysign(fabs(factor) > 1 ? 2 : 0.5, factor);
}

static assay_longest_table measure_table(const assay_subject *s, int period_choice, int64_t windows) {
    assay_longest_table found = {period_choice, (double)assay_longest_sum(&s->table), .windows = windows};
    for (int i = 0; i < s->operands; i++) found.elements[i] = (double)assay_elements(&s->table.tensor[s->operand[i]]);
    return found;
}

static void measure_tables(assay_subject *s) {
    const assay_fold_targets targets = assay_fold_targets_of(s->problem);
    s->table = *s->problem;
    if (!targets.any) s->longest_table = measure_table(s, 0, 0);
    for (int choice = ASSAY_PERIOD_CHOICES - 1; choice >= 0 && targets.any; choice--) {
        assay_fold fold;
        assay_fold_problem(s->problem, &targets, &(assay_recipe){.stream = choice}, 0, &fold);
        s->table = fold.table;
        s->pads_sum |= fold.pads_sum;
        const assay_longest_table table = measure_table(s, choice, fold.windows);
        if (table.terms >= s->longest_table.terms) s->longest_table = table;
    }
}

static int64_t count_judged_results(const assay_problem *problem) {
    const assay_tensor *result = &problem->tensor[assay_roles_of(problem->direction).result];
    if (!problem->groups || problem->direction == ASSAY_BACKWARD_Y) return assay_elements(result);
    return assay_used_rows(problem) * result->length[2];
}

static assay_format format_seen_by_sums(const assay_problem *problem) {
    assay_format format = *assay_format_of(problem->tensor[assay_roles_of(problem->direction).result].dtype);
    if (problem->has_zero_out) {
        format.largest = floor((format.largest - format.lowest) / 2);
        format.lowest = -format.largest;
        format.bits = format.storage_bits - 1;
    }
    if (problem->gate) {
        format.largest = floor(sqrt(format.largest));
        format.lowest = fmax(format.lowest, -format.largest);
        format.min_exponent /= 2;
    }
    return format;
}

void assay_subject_init(assay_subject *s, const assay_problem *problem, assay_declaration declaration) {
    *s = (assay_subject){.problem = problem,
                         .geometry = assay_geometry_of(problem),
                         .alpha = stand_in_for(problem->alpha),
                         .beta = stand_in_for(problem->beta),
                         .longest_sum = (double)assay_longest_sum(problem)};
    const assay_roles roles = s->geometry.roles;
    s->operands = roles.b == ASSAY_SLOTS ? 1 : 2;
    s->operand[0] = roles.a;
    s->operand[1] = roles.b;
    s->results = count_judged_results(problem);
    s->result_format = format_seen_by_sums(problem);
    s->work = 0x1p16 + assay_flops(problem) / 2 + 16 * (double)s->results;
    s->is_aliased[1] = true; /* a bias gradient's missing operand is 1 in every term */
    for (int i = 0; i < s->operands; i++) {
        s->is_aliased[i] = assay_tensor_overlaps(&problem->tensor[s->operand[i]]);
        s->work += 16 * (double)assay_elements(&problem->tensor[s->operand[i]]);
    }
    if (assay_cuts_off_every_sum(s)) s->alpha = 2; /* `real` still sees the sign of the case's own */
    measure_tables(s);
    assay_subject_declare(s, declaration);
}

/* The least power of two that is as large in magnitude. */
static double power_of_two_for(double factor) {
    if (factor == 0) return 0;
    const double below = ldexp(1, ilogb(factor));
    return copysign(below == fabs(factor) ? below : 2 * below, factor);
}

void assay_subject_keep_factors(assay_subject *s) {
    s->alpha = power_of_two_for(s->problem->alpha);
    s->beta = power_of_two_for(s->problem->beta);
    s->has_constant_factors = true;
    s->has_inexact_factors = s->alpha != s->problem->alpha || s->beta != s->problem->beta;
    assay_subject_declare(s, s->declared);
}

static bool is_like_f16(int bits) {
    return bits > assay_format_of(ASSAY_BF16)->bits && bits <= assay_format_of(ASSAY_F16)->bits;
}

static assay_exponents within(assay_exponents normal, int least, int greatest) {
    return (assay_exponents){(int)assay_max(normal.least, least), (int)assay_min(normal.greatest, greatest)};
}

/* A curve may cube its input, a gate multiplies two sums, and a kernel that quantises x may keep its scales in f16. */
static assay_exponents leave_room_for_features(const assay_subject *s, assay_exponents normal) {
    const assay_problem *problem = s->problem;
    const assay_format *f32 = assay_format_of(ASSAY_F32);
    const assay_format *result = assay_format_in(s, s->geometry.roles.result);
    if (problem->curve || problem->gate) {
        const int factors = problem->curve ? 3 : 2;
        normal = within(normal, f32->min_exponent / factors + 2, ilogb(f32->largest) / factors - 2);
        if (s->declared.rounds_before_adding) normal = within(normal, result->min_exponent, ilogb(result->largest) - 1);
    }
    if (s->declared.requantised_bits)
        normal = within(normal, assay_format_of(ASSAY_F16)->min_exponent, normal.greatest);
    return normal;
}

static int count_visible_bits(const assay_subject *s) {
    int bits = assay_result_format(s)->bits;
    if (s->problem->curve) bits = (int)assay_min(bits, s->declared.activation_bits - 2);
    if (s->problem->gate) bits -= 2;
    if ((s->problem->curve || s->problem->gate) && s->declared.rounds_before_adding) bits -= 2;
    return (int)assay_max(bits, 1);
}

/* A declaration gives only bits. The range is that of the usual format with so many. */
static assay_exponents normal_exponents(const assay_subject *s) {
    const assay_declaration *d = &s->declared;
    const int f32_bits = assay_format_of(ASSAY_F32)->bits;
    assay_dtype like = ASSAY_F32;
    if (is_like_f16(d->accumulator_bits) || is_like_f16(d->partial_bits)) like = ASSAY_F16;
    else if (!assay_sums_integers(s) && d->partial_bits > f32_bits && d->input_bits > f32_bits) like = ASSAY_F64;
    assay_exponents normal = {assay_format_of(like)->min_exponent, ilogb(assay_format_of(like)->largest)};
    if (assay_sums_integers(s)) normal.greatest = (int)assay_min(normal.greatest, d->accumulator_bits - 1);
    /* An inexact factor lies up to one binade from its stand-in. */
    if (s->has_inexact_factors) return (assay_exponents){normal.least + 1, normal.greatest - 1};
    return normal;
}

void assay_subject_declare(assay_subject *s, assay_declaration declaration) {
    s->declared = assay_declaration_resolve(s->problem, declaration);
    s->normal = leave_room_for_features(s, normal_exponents(s));
    s->greatest_unscaled = normal_exponents(s).greatest;
    s->visible_bits = count_visible_bits(s);
    s->terms = s->longest_sum;
    if (s->declared.transform && s->results > 0)
        s->terms = fmax(s->terms, assay_flops(s->problem) / 2 / (double)s->results);
    s->table_terms = s->pads_sum ? s->longest_table.terms : s->terms;
}

/* A gate alone multiplies two negative sums, which shows them. */
bool assay_cuts_off_every_sum(const assay_subject *s) {
    if (s->alpha >= 0 || s->longest_sum == 0 || s->results == 0 || !assay_has_unsigned_operands(s)) return false;
    const bool has_gate_alone = s->problem->gate && !s->problem->relu && !s->problem->curve;
    return assay_hides_negative_sums(s) && !has_gate_alone;
}

int assay_list_addends(const assay_subject *s, assay_slot addends[2]) {
    int count = 0;
    if (s->problem->add_bias) addends[count++] = ASSAY_BIAS;
    if (s->problem->beta != 0) addends[count++] = assay_beta_slot(s->problem);
    return count;
}

bool assay_sums_integers(const assay_subject *s) {
    for (int i = 0; i < s->operands; i++)
        if (!assay_operand_format(s, i)->integer) return false;
    return s->declared.accumulator_bits == assay_format_of(ASSAY_I32)->bits;
}

bool assay_has_random_signs(const assay_subject *s) {
    for (int i = 0; i < s->operands; i++)
        if (!s->is_aliased[i] && assay_is_signed(s, i)) return true;
    return false;
}

bool assay_stores_random_signs(const assay_subject *s) {
    for (int i = 0; i < s->operands; i++)
        if (!s->is_aliased[i] && assay_is_signed(s, i) && !assay_has_zero_point(s, i)) return true;
    return false;
}

/* A stored value is up to three times the value that it stands for, plus 1, and must not be rounded either. */
double assay_largest_value(const assay_subject *s, int operand) {
    const assay_format *format = assay_operand_format(s, operand);
    if (operand == ASSAY_X && s->declared.requantised_bits) return 1;
    if (!assay_has_zero_point(s, operand)) return format->largest;
    const double half = floor((format->largest - format->lowest) / 2);
    const int bits = assay_exact_input_bits(s);
    return bits >= format->storage_bits ? half : fmin(half, floor((ldexp(1, bits) - 1) / 3));
}

double assay_stored_magnitude(const assay_subject *s, int operand, double largest) {
    if (operand >= s->operands || !assay_has_zero_point(s, operand)) return largest;
    const assay_format *format = assay_operand_format(s, operand);
    return fmin(5 * largest + 2, 2 * fmax(format->largest, -format->lowest));
}

bool assay_is_narrowed(const assay_subject *s, int operand) {
    if (operand >= s->operands) return false;
    int bits = assay_operand_format(s, operand)->bits;
    int added = 0;
    if (assay_has_zero_point(s, operand)) added += assay_format_in(s, assay_zero_slot(operand))->integer ? 1 : 2;
    if (assay_has_scale(s, operand)) {
        const int scale_bits = assay_format_in(s, assay_scale_slot(operand))->bits;
        added += scale_bits > 1 ? scale_bits : 0;
    }
    bits = (int)assay_max(bits, assay_min(bits + added, assay_format_of(ASSAY_F32)->bits));
    return s->declared.input_bits < bits;
}

/* An emulation splits each operand into pieces, and leaves out the products of the small ones. Up to 4 products come
 * from two pieces, and more from three. */
int assay_exact_input_bits(const assay_subject *s) {
    const assay_declaration *d = &s->declared;
    if (d->products == 1) return d->input_bits;
    const int pieces = d->products <= 4 ? 2 : 3;
    return (int)assay_min(assay_max(d->input_bits / pieces, assay_min(d->input_bits, 4)), EMULATED_BITS);
}

double assay_accumulator_largest(const assay_subject *s) {
    return ldexp(2 - ldexp(1, 1 - (int)assay_min(s->declared.partial_bits, 53)), s->normal.greatest);
}

double assay_unscaled_largest(const assay_subject *s) {
    return ldexp(assay_accumulator_largest(s), s->greatest_unscaled - s->normal.greatest);
}

bool assay_is_large(const assay_subject *s) { return assay_affordable(s, 2, ASSAY_LARGE_BUDGET) == 1; }

int assay_rounds_for_results(const assay_subject *s, int results) {
    return assay_affordable(s, ceil(results / fmax((double)s->results, 1)), ASSAY_SMALL_BUDGET);
}

int assay_affordable(const assay_subject *s, double wanted, double budget) {
    return (int)fmax(1, fmin(wanted, budget / s->work));
}
