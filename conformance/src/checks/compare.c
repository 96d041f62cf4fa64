#include "compare.h"
#include <assay/arithmetic.h>
#include <math.h>

enum { CHUNK = 512, MAX_PARTS = 64 };

typedef struct {
    int64_t count;
    double got[CHUNK], want[CHUNK], low[CHUNK], high[CHUNK];
} chunk;

static void round_row(assay_dtype dtype, double *values, int64_t count) {
    double stored[CHUNK];
    assay_encode(dtype, values, stored, count);
    assay_decode(dtype, stored, values, count);
}

/* Rounding is monotonic, so a right result lies between the roundings of its interval's ends. */
static void read_chunk(const assay_data *data, assay_tolerance tolerance, int64_t start, chunk *c) {
    const assay_dtype dtype = assay_data_result(data)->dtype;
    const assay_format *format = assay_format_of(dtype);
    const double lowest = format->lowest, largest = format->largest;
    const int64_t count = c->count = assay_min(CHUNK, data->count - start);
    assay_decode(dtype, (const char *)data->got->data + start * format->size, c->got, count);
    if (data->all_zero) memset(c->want, 0, (size_t)count * sizeof(double));
    else memcpy(c->want, (const double *)data->want.data + start, (size_t)count * sizeof(double));
    for (int64_t i = 0; i < count; i++) {
        const double slack = assay_slack(tolerance, c->want[i]), low = c->want[i] - slack, high = c->want[i] + slack;
        c->low[i] = low < lowest ? lowest : low > largest ? largest : low;
        c->high[i] = high < lowest ? lowest : high > largest ? largest : high;
    }
    round_row(dtype, c->low, count);
    round_row(dtype, c->high, count);
}

static bool is_within(const chunk *c, int64_t i) {
    return (c->low[i] <= c->got[i]) & (c->got[i] <= c->high[i]) & (fabs(c->want[i]) < INFINITY);
}

/* Whether a result outside its interval is right all the same. */
static bool is_excused(assay_dtype dtype, assay_tolerance tolerance, double got, double want, unsigned *notes) {
    const assay_format *format = assay_format_of(dtype);
    if (format->integer) return tolerance.may_vanish && got == 0;
    const bool saturated = format->size == 1 && fabs(got) == format->largest;
    const double slack = assay_slack(tolerance, want);
    unsigned note = 0;
    if (isnan(want)) return isnan(got);
    if (isinf(want)) {
        if (isinf(got)) return true;
        note = isnan(got) ? ASSAY_NOTE_INFINITY_TO_NAN : saturated ? ASSAY_NOTE_SATURATED : 0;
    } else if (!isfinite(got) && isfinite(slack) && !isfinite(assay_round(dtype, fabs(want) + slack))) {
        return dtype == ASSAY_E4M3 || got * want > 0 || (isinf(got) && slack > fabs(want));
    } else if (tolerance.may_spread && (!isfinite(got) || saturated)) {
        note = ASSAY_NOTE_SPREAD;
    } else if (got == 0) {
        note = tolerance.may_vanish                                  ? ASSAY_NOTE_FLUSHED_INPUT
               : fabs(want) - slack < ldexp(1, format->min_exponent) ? ASSAY_NOTE_FLUSHED_RESULT
                                                                     : 0;
    }
    *notes |= note;
    return note != 0;
}

/* Most results equal their rounded answer, which costs one conversion to see. */
static bool is_exact(const assay_data *data, int64_t start) {
    static const double zeros[CHUNK];
    const assay_dtype dtype = assay_data_result(data)->dtype;
    const int64_t count = assay_min(CHUNK, data->count - start), size = assay_format_of(dtype)->size;
    double stored[CHUNK];
    assay_encode(dtype, data->all_zero ? zeros : (const double *)data->want.data + start, stored, count);
    return memcmp(stored, (const char *)data->got->data + start * size, (size_t)(count * size)) == 0;
}

ASSAY_VECTORISED
static void measure_chunk(const chunk *c, const double *rounded, assay_comparison *sum) {
    double largest = 0, squared = 0, answers = 0, relative = 0;
    uint64_t significands = 0;
#pragma omp simd reduction(max : largest, relative) reduction(+ : squared, answers) reduction(| : significands)
    for (int64_t i = 0; i < c->count; i++) {
        const bool finite = fabs(c->got[i] - rounded[i]) < INFINITY;
        const double got = finite ? c->got[i] : 0, want = finite ? c->want[i] : 0, error = fabs(got - want);
        const double beyond = finite && want != 0 ? fabs(got - rounded[i]) / fabs(want) : 0;
        uint64_t bits;
        memcpy(&bits, &got, sizeof bits);
        significands |= bits;
        largest = error > largest ? error : largest;
        relative = beyond > relative ? beyond : relative;
        squared += error * error;
        answers += want * want;
    }
    sum->largest_error = fmax(sum->largest_error, largest);
    sum->largest_relative_error = fmax(sum->largest_relative_error, relative);
    sum->squared_error += squared;
    sum->squared_answers += answers;
    sum->significands |= significands;
}

static int64_t part_size(const assay_data *data) {
    return assay_round_up(assay_max(assay_ceil_div(data->count, MAX_PARTS), INT64_C(16) * CHUNK), CHUNK);
}
static int64_t part_start(const assay_data *data, int64_t part) {
    return assay_min(part * part_size(data), data->count);
}
int64_t assay_parts_of(const assay_data *data) { return assay_ceil_div(data->count, part_size(data)); }

static void compare_part(const assay_data *data, assay_tolerance tolerance, bool measure, int64_t part,
                         assay_comparison *sum) {
    const assay_dtype dtype = assay_data_result(data)->dtype;
    chunk c;
    for (int64_t start = part_start(data, part), end = part_start(data, part + 1); start < end; start += CHUNK) {
        if (!measure && is_exact(data, start)) continue;
        read_chunk(data, tolerance, start, &c);
        int64_t within = 0;
        for (int64_t i = 0; i < c.count; i++) within += is_within(&c, i);
        for (int64_t i = 0; within < c.count && i < c.count; i++)
            sum->wrong += !is_within(&c, i) && !is_excused(dtype, tolerance, c.got[i], c.want[i], &sum->notes);
        if (!measure) continue;
        memcpy(c.low, c.want, (size_t)c.count * sizeof(double));
        round_row(dtype, c.low, c.count);
        measure_chunk(&c, c.low, sum);
    }
}

assay_comparison assay_compare(const assay_data *data, assay_tolerance tolerance, bool measure) {
    const int64_t parts = assay_parts_of(data);
    assay_comparison part[MAX_PARTS], all = {0};
#pragma omp parallel for schedule(dynamic) if (parts > 1)
    for (int64_t p = 0; p < parts; p++) {
        part[p] = (assay_comparison){0};
        compare_part(data, tolerance, measure, p, &part[p]);
    }
    for (const assay_comparison *p = part; p < part + parts; p++) {
        all.wrong += p->wrong;
        all.notes |= p->notes;
        all.largest_error = fmax(all.largest_error, p->largest_error);
        all.largest_relative_error = fmax(all.largest_relative_error, p->largest_relative_error);
        all.squared_error += p->squared_error;
        all.squared_answers += p->squared_answers;
        all.significands |= p->significands;
    }
    return all;
}

void assay_each_wrong(const assay_data *data, assay_tolerance tolerance, int64_t part,
                      void (*visit)(void *context, int64_t n, double got, double want), void *context) {
    chunk c;
    unsigned notes = 0;
    for (int64_t start = part_start(data, part), end = part_start(data, part + 1); start < end; start += CHUNK) {
        if (is_exact(data, start)) continue;
        read_chunk(data, tolerance, start, &c);
        for (int64_t i = 0; i < c.count; i++)
            if (!is_within(&c, i) &&
                !is_excused(assay_data_result(data)->dtype, tolerance, c.got[i], c.want[i], &notes))
                visit(context, start + i, c.got[i], c.want[i]);
    }
}

int assay_bits_kept(const assay_data *data, const assay_comparison *c) {
    if (c->squared_answers == 0) return 0;
    const int seen = 53 - __builtin_ctzll(c->significands | UINT64_C(1) << 52);
    int most = 0;
    for (assay_slot slot = 0; slot <= ASSAY_OUT; slot++)
        if (data->key.recipe.fill[slot].values == ASSAY_FULL_BITS)
            most =
                (int)assay_min(data->key.recipe.fill[slot].bits, assay_format_of(assay_data_result(data)->dtype)->bits);
    if (c->largest_relative_error == 0) return most;
    return (int)assay_clamp(assay_min(seen, 1 + (int64_t)floor(-log2(c->largest_relative_error))), 1, most);
}
