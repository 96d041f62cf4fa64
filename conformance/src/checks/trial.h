/* A trial is what a check asks of one execution: data made to a recipe, and how near its answer the result must be. */
#ifndef ASSAY_TRIAL_H
#define ASSAY_TRIAL_H

#include <assay/judge.h>

typedef enum {
    ASSAY_ZEROS,
    ASSAY_INTEGERS,  /* magnitudes from 1 to `largest` */
    ASSAY_POWERS,    /* 2^0 to 2^largest */
    ASSAY_FULL_BITS, /* in [1, 2), with the first and last of `bits` bits set */
    ASSAY_REALS,     /* in [1/8, 1) */
    ASSAY_ENDS,      /* integers within `spread` of `largest`, or of -largest - 1 */
    ASSAY_CODES,     /* the format's own values with exponents from `least` to `greatest`, the ends first */
    ASSAY_BETWEEN,   /* integers from `least` to `greatest` */
    /* Plus or minus `largest`, times 1, 2 or 4 for each block of `spread` along the last axis. */
    ASSAY_QUANTISED_BLOCKS,
} assay_values;

/* The codes that a format's turn in `range` goes through: its ends, and then all of one that fits a byte. */
enum { ASSAY_END_CODES = 8 };
static inline int assay_codes_in(const assay_format *format) {
    return ASSAY_END_CODES + (format->size == 1 ? 1 << format->storage_bits : 0);
}

/* Whether more than a ReLU follows the additions, so that a result no longer shows the value before it. */
static inline bool assay_has_tail(const assay_problem *problem) {
    return problem->curve || problem->gate || problem->has_scale_out || problem->has_zero_out;
}

typedef enum { ASSAY_EITHER_SIGN, ASSAY_POSITIVE, ASSAY_NEGATIVE } assay_signs;

enum { ASSAY_PLANT_NAN = 1, ASSAY_PLANT_INFINITY = 2, ASSAY_PLANT_MINUS_INFINITY = 4 };

/* One tensor's values. A format without a sign gets positive ones. */
typedef struct {
    assay_values values;
    assay_signs signs;
    int largest, spread, least, greatest;
    int bits;         /* significant bits, at most */
    int exponent;     /* every value is multiplied by 2^exponent */
    int multiplier;   /* and by this, unless it is 0 */
    int is_negated;   /* the same values with the opposite signs */
    int planted;      /* a mask of single elements that are not finite */
    int has_full_nan; /* a planted NaN has every bit of its payload set, as those that NVIDIA's GPUs make */
} assay_fill;

typedef enum {
    ASSAY_DENSE,
    ASSAY_PAIRED, /* along `link`, the chosen operand's elements come in opposite pairs and the other's in equal ones */
    ASSAY_SPARSE, /* the chosen operand leaves each sum at most `run` terms, which are adjacent */
} assay_sparsity;

/* What stands in the part of a very long sum that its table leaves out. */
typedef enum { ASSAY_PAD_WITH_ZEROS, ASSAY_PAD_WITH_PAIRS } assay_sum_padding;

/* A table among zeros lies at an end of the sum in half of the first so many rounds, since faults gather there. */
enum { ASSAY_FIRST_WINDOWS = 8 };

/* Compared as bytes, so every field is an int. */
typedef struct {
    assay_fill fill[ASSAY_SLOTS]; /* the result's slot is its old value */
    /* An operand's fill is what it holds less its zero points, which are drawn to leave room for that. They are no
     * larger than twice its largest value, plus 1. */
    int is_centred[2];
    int has_other_ends;     /* a grouped matmul's rows are shared out anew */
    int has_other_total;    /* and first become as many as there is room for, or else none */
    int fills_empty_groups; /* the only change is a row for each empty group, for as many a round as there are rows */
    assay_sparsity sparsity;
    int chosen, link, run;
    assay_sum_padding padding;
    int sweep;       /* after the first windows, a table among zeros crosses the sum in so many even steps */
    int swept_table; /* its period choice: data that is thinned for the longest table would leave another too empty */
    int stream;      /* tells the random numbers of different trials apart */
    int thinned, period; /* that operand keeps one element in `period`, another in each round */
    int round, rounds;
    int codes_a_round; /* that are placed where a result shows them; 0 leaves that to chance */
    int places;        /* that each planted value takes in one round; the first of all is at the very end */
    int is_unanswered; /* for timing: the answer is not worked out */
} assay_recipe;

/* What a result may be besides the rounding of its answer. */
enum {
    ASSAY_NAN_MAY_SPREAD = 1,      /* not finite, where the answer is */
    ASSAY_NAN_MAY_BE_LOST = 2,     /* anything, where the answer is not infinite */
    ASSAY_NAN_MAY_BE_ZERO = 4,     /* 0, where the answer is finite: a ReLU has met a NaN that spread */
    ASSAY_ANY_NOT_FINITE = 8,      /* a NaN or either infinity, where the answer is one of those */
    ASSAY_TIES_MAY_GO_AWAY = 16,   /* an integer further from zero, where the answer is a half */
    ASSAY_ZERO_MAY_BE_NAN = 32,    /* NaN, where the answer is 0: a negative sum overflowed before the ReLU */
    ASSAY_ZERO_OUT_MAY_ROUND = 64, /* off by what f32 loses of a value as large as the range */
    ASSAY_EITHER_INFINITY = 128,   /* where the answer is one: an activation near 0 may have either sign */
};

/* Before its activation, a result must be within absolute + relative * |answer| of its answer. */
typedef struct {
    double absolute, relative;
    double grain;         /* on this data any rounding errs by at least so much, so less room is none */
    double flushed_below; /* a smaller answer may come from a subnormal input, and so may be 0 */
    double curve_error;   /* of the activation, as a fraction of its input */
    double finish_error;  /* of the products with the gate's partner and with scale_out, as a fraction of them */
    double late_addends;  /* the most that is added to an integer that may have saturated already */
    uint64_t permits;
} assay_tolerance;

static inline double assay_slack(const assay_tolerance *tolerance, double answer) {
    const double slack = tolerance->absolute + tolerance->relative * __builtin_fabs(answer);
    return slack < tolerance->grain ? 0 : slack;
}

/* What the workspace, and a result that beta does not read, hold before the run. */
typedef enum { ASSAY_START_POISONED, ASSAY_START_FINITE, ASSAY_START_AS_LEFT } assay_start;

typedef struct {
    assay_check_id check;
    assay_recipe recipe;
    assay_tolerance tolerance;
    assay_start start;
    bool has_own_factors;        /* the case's alpha and beta, not their exact stand-ins */
    bool is_measured;            /* for the error and the bits kept, or for the result's digest */
    bool is_inconclusive;        /* a right kernel may miss the tolerance, so a miss of no clear cause accuses nobody */
    bool is_past_rounding;       /* any narrower format rounds these inputs to infinity */
    bool is_beside_tie;          /* one scale, the one with a multiplier, puts every result beside a tie of its dtype */
    bool sums_fit_result;        /* rounding them to its dtype before the activation changes nothing */
    bool activation_fits_result; /* nor does rounding their activation, where that is exact */
    bool has_exact_gate;         /* its products are so short that no kernel rounds them before the result */

    /* The sizes in a sum, before the activation. A `deviation` of 0 means that a sum has one term. */
    double unit; /* of the integers that the sums are, if they are */
    double deviation, addends;
} assay_trial;

#endif
