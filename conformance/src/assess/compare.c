#include "compare.h"
#include "../memory/expand.h"
#include "../memory/threads.h"
#include <assay/arithmetic.h>
#include <assay/random.h>
#include <float.h>
#include <math.h>

enum { CHUNK = 512, LEAST_PART = 16 * CHUNK, MAX_PARTS = 64 };

/* The data's arrays that have a value for each result. */
enum { WANT, BEFORE, PARTNER, ANSWER_ARRAYS };

/* A box of results beside its answers. */
typedef struct {
    const assay_tolerance *tolerance;
    const assay_result_box *box;
    assay_dtype dtype;
    const assay_epilogue *epilogue;
    bool has_zero_out, has_spare_rows;
    const double *table[ANSWER_ARRAYS]; /* NULL for one that the problem does not need */
    bool is_in_order;                   /* the tables are in the box's own order, and need no expanding */
    assay_pattern answers;
} pairing;

static pairing pair_with_answers(const assay_data *data, const assay_trial *trial, const assay_result_box *box) {
    const assay_problem *problem = &data->fold.table;
    pairing p = {.tolerance = &trial->tolerance,
                 .box = box,
                 .dtype = box->tensor.dtype,
                 .epilogue = &data->epilogue,
                 .has_zero_out = problem->has_zero_out,
                 .has_spare_rows = problem->groups > 0,
                 .table[WANT] = data->want.data};
    if (assay_has_tail(problem)) p.table[BEFORE] = data->before.data;
    if (problem->gate) p.table[PARTNER] = data->partner.data;
    const bool is_whole =
        !data->fold.is_folded && assay_elements(&box->tensor) == assay_elements(assay_data_result(data));
    p.is_in_order = box->is_table || is_whole;
    if (p.is_in_order) return p;
    assay_tensor wide = box->tensor;
    wide.dtype = ASSAY_F64;
    p.answers = assay_pattern_of(&wide, box->first, data->fold.map[data->geometry.roles.result]);
    return p;
}

typedef struct {
    int64_t start, count;
    const char *stored; /* the results, in their own dtype */
    const double *want;
    const double *before, *partner; /* set only where there is a tail */
    double expanded[ANSWER_ARRAYS][CHUNK];
    double got[CHUNK];
    double least[CHUNK], most[CHUNK]; /* that a right result may be before it is rounded */
    double low[CHUNK], high[CHUNK];   /* and after */
} chunk;

static const double *answers_in(const pairing *p, chunk *c, int array) {
    if (p->is_in_order) return p->table[array] + c->start;
    assay_pattern pattern = p->answers;
    pattern.table.handle = (void *)p->table[array];
    assay_expand_stretch(&pattern, c->start, c->count, c->expanded[array]);
    return c->expanded[array];
}

static void find_chunk(const pairing *p, int64_t start, int64_t count, chunk *c) {
    c->start = start;
    c->count = count;
    c->stored = (const char *)p->box->values + start * assay_format_of(p->dtype)->size;
    c->want = answers_in(p, c, WANT);
}

/* Most results equal their rounded answer, which costs one conversion to see. */
static bool is_exact(const pairing *p, const chunk *c) {
    double rounded[CHUNK];
    assay_encode(p->dtype, c->want, rounded, c->count);
    return memcmp(rounded, c->stored, (size_t)(c->count * assay_format_of(p->dtype)->size)) == 0;
}

static void round_row(assay_dtype dtype, double *values, int64_t count) {
    double stored[CHUNK];
    assay_encode(dtype, values, stored, count);
    assay_decode(dtype, stored, values, count);
}

static double clamp(double value, double lowest, double largest) {
    const double raised = value < lowest ? lowest : value;
    return raised > largest ? largest : raised;
}

/* A value that may come from a subnormal input may also be 0. */
static assay_interval interval_around(const assay_tolerance *tolerance, double value) {
    if (!isfinite(value)) return (assay_interval){value, value};
    const double slack = assay_slack(tolerance, value);
    const assay_interval near = {value - slack, value + slack};
    if (fabs(value) >= tolerance->flushed_below) return near;
    return (assay_interval){fmin(near.low, 0), fmax(near.high, 0)};
}

/* Libraries differ on whether zero_out is added before the rounding, which moves a tie if it is odd. Then, and where
 * ties may go away from zero, a tie may go either way. */
static assay_interval round_to_integers(const pairing *p, assay_interval value) {
    const uint64_t permits = p->tolerance->permits;
    const double zero = p->epilogue->zero_out;
    double room = fmod(zero, 2) != 0 || permits & ASSAY_TIES_MAY_GO_AWAY ? 0x1p-20 : 0;
    if (permits & ASSAY_ZERO_OUT_MAY_ROUND) room += 0x1p-22 * (fabs(zero) + fmax(fabs(value.low), fabs(value.high)));
    return (assay_interval){rint(value.low - room) + zero, rint(value.high + room) + zero};
}

static void pass_through_tail(const pairing *p, chunk *c) {
    const assay_tolerance *tolerance = p->tolerance;
    const double *before = answers_in(p, c, BEFORE);
    const double *partner = p->table[PARTNER] ? answers_in(p, c, PARTNER) : before;
    c->before = before;
    c->partner = partner;
    for (int64_t i = 0; i < c->count; i++) {
        assay_interval allowed = assay_finish_interval(p->epilogue, interval_around(tolerance, before[i]),
                                                       interval_around(tolerance, partner[i]), tolerance->curve_error);
        if (isfinite(allowed.low)) allowed.low -= tolerance->finish_error * fabs(allowed.low);
        if (isfinite(allowed.high)) allowed.high += tolerance->finish_error * fabs(allowed.high);
        if (p->has_zero_out) allowed = round_to_integers(p, allowed);
        c->least[i] = allowed.low;
        c->most[i] = allowed.high;
    }
}

/* Rounding is monotonic, so a right result lies between the roundings of its interval's ends. An end beyond the
 * dtype's range is taken at its largest value, so a result may saturate. Returns how many results lie outside. */
ASSAY_VECTORISED
static int64_t find_intervals(const pairing *p, chunk *c) {
    const assay_tolerance tolerance = *p->tolerance;
    const double floor = p->epilogue->relu ? 0 : -INFINITY;
    const double lowest = assay_format_of(p->dtype)->lowest;
    const double largest = assay_format_of(p->dtype)->largest;
    assay_decode(p->dtype, c->stored, c->got, c->count);
    if (p->table[BEFORE]) {
        pass_through_tail(p, c);
    } else {
        for (int64_t i = 0; i < c->count; i++) {
            const double slack = assay_slack(&tolerance, c->want[i]);
            c->least[i] = clamp(c->want[i] - slack, floor, INFINITY);
            c->most[i] = c->want[i] + slack;
        }
    }
    for (int64_t i = 0; i < c->count; i++) {
        c->low[i] = clamp(c->least[i], lowest, largest);
        c->high[i] = clamp(c->most[i], lowest, largest);
    }
    round_row(p->dtype, c->low, c->count);
    round_row(p->dtype, c->high, c->count);
    int64_t within = 0;
    for (int64_t i = 0; i < c->count; i++)
        within += (c->low[i] <= c->got[i]) & (c->got[i] <= c->high[i]) & (fabs(c->want[i]) < INFINITY);
    return c->count - within;
}

static bool is_saturated(const assay_format *format, double got) {
    return format->size == 1 && fabs(got) == format->largest;
}

static bool suits_special_answer(const pairing *p, double got, double want, unsigned *notes) {
    const uint64_t permits = p->tolerance->permits;
    const bool saturates = is_saturated(assay_format_of(p->dtype), got);
    if (permits & ASSAY_ANY_NOT_FINITE && (!isfinite(got) || saturates)) return true;
    if (isnan(want)) return isnan(got) || permits & ASSAY_NAN_MAY_BE_LOST;
    if (got == want || (permits & ASSAY_EITHER_INFINITY && (isinf(got) || saturates))) return true;
    if (isnan(got)) *notes |= ASSAY_NOTE_INFINITY_TO_NAN;
    else if (saturates && got * want > 0) *notes |= ASSAY_NOTE_SATURATED;
    else return false;
    return true;
}

/* A result that overflows may be infinite, or NaN in a format with no infinity. */
static bool is_overflow(const pairing *p, double got, assay_interval allowed) {
    const bool is_unbounded = !isfinite(allowed.high - allowed.low) && !(allowed.low > 0 || allowed.high < 0);
    if (isfinite(got) || is_unbounded) return false;
    const double above = assay_round(p->dtype, allowed.high);
    const double below = assay_round(p->dtype, allowed.low);
    return isnan(got) ? isnan(above) || isnan(below) : got == above || got == below;
}

/* A sum that saturated before the addition ends within the addends of that end, and no further out than its answer. */
static bool may_have_saturated_early(const assay_format *format, double addends, double got, double want) {
    if (addends == 0) return false;
    return (got >= format->largest - addends && got <= want) || (got <= format->lowest + addends && got >= want);
}

static bool suits_finite_answer(const pairing *p, double got, double want, assay_interval allowed, unsigned *notes) {
    const assay_format *format = assay_format_of(p->dtype);
    const assay_tolerance *tolerance = p->tolerance;
    if (got == 0 && fabs(want) < tolerance->flushed_below && !p->table[BEFORE]) {
        *notes |= ASSAY_NOTE_FLUSHED_INPUT;
        return true;
    }
    /* A comparison that flushes subnormals lets a negative one through a ReLU. */
    if (p->epilogue->relu && want == 0 && got < 0 && got > -FLT_MIN && p->dtype != ASSAY_F64) {
        *notes |= ASSAY_NOTE_FLUSHED_INPUT;
        return true;
    }
    if (may_have_saturated_early(format, tolerance->late_addends, got, want)) return true;
    if (format->integer)
        return tolerance->permits & ASSAY_TIES_MAY_GO_AWAY && got == round(want < 0 ? allowed.low : allowed.high);
    if (is_overflow(p, got, allowed)) return true;
    if (tolerance->permits & ASSAY_ZERO_MAY_BE_NAN && want == 0 && isnan(got)) return true;
    if (tolerance->permits & ASSAY_NAN_MAY_SPREAD && (!isfinite(got) || is_saturated(format, got))) {
        *notes |= ASSAY_NOTE_SPREAD;
        return true;
    }
    const double least_magnitude = fmin(fabs(allowed.low), fabs(allowed.high));
    if (got == 0 && format->storage_bits >= 8 && least_magnitude < ldexp(1, format->min_exponent)) {
        *notes |= ASSAY_NOTE_FLUSHED_RESULT;
        return true;
    }
    return tolerance->permits & ASSAY_NAN_MAY_BE_LOST || (got == 0 && tolerance->permits & ASSAY_NAN_MAY_BE_ZERO);
}

/* An infinity times 0 is NaN. But where that 0 is a sum with room to err, a gate may give an infinity. */
static bool may_miss_zero(const pairing *p, const chunk *c, int64_t i) {
    if (!p->table[PARTNER] || assay_slack(p->tolerance, 0) == 0) return false;
    const bool meets_zero = (c->before[i] == 0 && isinf(c->partner[i])) || (c->partner[i] == 0 && isinf(c->before[i]));
    return meets_zero && (isinf(c->got[i]) || is_saturated(assay_format_of(p->dtype), c->got[i]));
}

static bool is_right(const pairing *p, const chunk *c, int64_t i, unsigned *notes) {
    const double got = c->got[i];
    const double want = c->want[i];
    if (isnan(want) && may_miss_zero(p, c, i)) return true;
    if (!isfinite(want)) return assay_is_spare_answer(want) || suits_special_answer(p, got, want, notes);
    if (c->low[i] <= got && got <= c->high[i]) return true;
    if (got == -INFINITY && p->epilogue->curve && !p->epilogue->is_gated) return false; /* no curve gives that */
    if (isnan(got) && p->epilogue->curve && c->before[i] == -INFINITY) return true;     /* as PyTorch's do */
    return suits_finite_answer(p, got, want, (assay_interval){c->least[i], c->most[i]}, notes);
}

/* Of the results' bits, but for the spare rows. */
static uint64_t digest_of(const pairing *p, const chunk *c) {
    const int64_t size = assay_format_of(p->dtype)->size;
    if (!p->has_spare_rows) return assay_hash_bytes((uint64_t)c->start, c->stored, (size_t)(c->count * size));
    double judged[CHUNK];
    for (int64_t i = 0; i < c->count; i++) judged[i] = assay_is_spare_answer(c->want[i]) ? 0 : c->got[i];
    return assay_hash_bytes((uint64_t)c->start, judged, (size_t)c->count * sizeof *judged);
}

ASSAY_VECTORISED
static void measure_chunk(const chunk *c, const double *rounded, assay_comparison *sum) {
    double largest = 0;
    double squared = 0;
    double answers = 0;
    double relative = 0;
    uint64_t significands = 0;
#pragma omp simd reduction(max : largest, relative) reduction(+ : squared, answers) reduction(| : significands)
    for (int64_t i = 0; i < c->count; i++) {
        const bool is_finite = fabs(c->got[i] - rounded[i]) < INFINITY && fabs(c->want[i]) < INFINITY;
        const double got = is_finite ? c->got[i] : 0;
        const double want = is_finite ? c->want[i] : 0;
        const double error = fabs(got - want);
        const double beyond_rounding = is_finite && want != 0 ? fabs(got - rounded[i]) / fabs(want) : 0;
        uint64_t bits;
        memcpy(&bits, &got, sizeof bits);
        significands |= bits;
        largest = error > largest ? error : largest;
        relative = beyond_rounding > relative ? beyond_rounding : relative;
        squared += error * error;
        answers += want * want;
    }
    sum->largest_error = fmax(sum->largest_error, largest);
    sum->largest_relative_error = fmax(sum->largest_relative_error, relative);
    sum->squared_error += squared;
    sum->squared_answers += answers;
    sum->significands |= significands;
}

/* The count alone decides the parts, so that no figure depends on the threads. */
typedef struct {
    pairing pairing;
    bool is_measured;
    int64_t part_size;
    assay_comparison part[MAX_PARTS];
} division;

static void compare_part(void *context, int64_t start, int64_t count) {
    division *d = context;
    const pairing *p = &d->pairing;
    assay_comparison sum = {.compared = count};
    for (int64_t at = start; at < start + count; at += CHUNK) {
        chunk c;
        find_chunk(p, at, assay_min(CHUNK, start + count - at), &c);
        if (!d->is_measured && is_exact(p, &c)) continue;
        if (find_intervals(p, &c) > 0)
            for (int64_t i = 0; i < c.count; i++) sum.wrong += !is_right(p, &c, i, &sum.notes);
        if (!d->is_measured) continue;
        sum.digest += digest_of(p, &c);
        double rounded[CHUNK];
        memcpy(rounded, c.want, (size_t)c.count * sizeof(double));
        round_row(p->dtype, rounded, c.count);
        measure_chunk(&c, rounded, &sum);
    }
    d->part[start / d->part_size] = sum;
}

void assay_compare_box(const assay_data *data, const assay_trial *trial, const assay_result_box *box,
                       assay_comparison *all) {
    const int64_t count = assay_elements(&box->tensor);
    division d;
    d.pairing = pair_with_answers(data, trial, box);
    d.is_measured = trial->is_measured;
    d.part_size = assay_round_up(assay_max(assay_ceil_div(count, MAX_PARTS), LEAST_PART), CHUNK);
    assay_for_each_stretch(count, d.part_size, compare_part, &d);
    for (const assay_comparison *part = d.part; part < d.part + assay_ceil_div(count, d.part_size); part++) {
        all->compared += part->compared;
        all->wrong += part->wrong;
        all->notes |= part->notes;
        all->digest = assay_hash(all->digest, part->digest);
        all->largest_error = fmax(all->largest_error, part->largest_error);
        all->largest_relative_error = fmax(all->largest_relative_error, part->largest_relative_error);
        all->squared_error += part->squared_error;
        all->squared_answers += part->squared_answers;
        all->significands |= part->significands;
    }
}

void assay_each_wrong(const assay_data *data, const assay_trial *trial, const assay_result_box *box, int64_t start,
                      int64_t count, assay_wrong_visitor visit, void *context) {
    const pairing p = pair_with_answers(data, trial, box);
    for (int64_t at = start; at < start + count; at += CHUNK) {
        chunk c;
        find_chunk(&p, at, assay_min(CHUNK, start + count - at), &c);
        if (is_exact(&p, &c) || find_intervals(&p, &c) == 0) continue;
        unsigned notes = 0;
        for (int64_t i = 0; i < c.count; i++)
            if (!is_right(&p, &c, i, &notes)) visit(context, at + i, c.got[i], c.want[i]);
    }
}

int assay_bits_kept(const assay_data *data, const assay_comparison *c) {
    if (c->squared_answers == 0) return 0;
    int given = 0;
    for (assay_slot slot = 0; slot < ASSAY_SLOTS; slot++)
        if (data->key.recipe.fill[slot].values == ASSAY_FULL_BITS)
            given = (int)assay_max(given, data->key.recipe.fill[slot].bits);
    const int most = (int)assay_min(given, assay_format_of(assay_data_result(data)->dtype)->bits);
    if (c->largest_relative_error == 0) return most;
    const int seen = 53 - __builtin_ctzll(c->significands | UINT64_C(1) << 52);
    const int accurate = 1 + (int)floor(-log2(c->largest_relative_error));
    return (int)assay_clamp(assay_min(seen, accurate), 1, most);
}
