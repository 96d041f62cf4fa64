/* The plugin interface, through which Assay runs a kernel. It needs nothing linked.
 *
 * To add a backend, build a shared library that defines
 *
 *     const assay_backend assay_plugin = {.version = ASSAY_BACKEND_VERSION, .name = "mine", .run = my_run};
 *
 * and pass its path to `assay run --backend`. Every other entry is optional. Assay calls them from
 * one thread, in a process of their own, and a pointer that it passes lasts only for the call.
 * An entry that does not return ASSAY_OK says why in `error`.
 */
#ifndef ASSAY_BACKEND_H
#define ASSAY_BACKEND_H

#include <assay/strides.h>

enum { ASSAY_BACKEND_VERSION = 2, ASSAY_ALIGNMENT = 256, ASSAY_MAX_FACTS = 16, ASSAY_MAX_PAIRS = 16 };

typedef enum { ASSAY_DIRECT, ASSAY_FFT, ASSAY_WINOGRAD } assay_transform;

/* How a variant computes. All zeros is the strict declaration: whole inputs (11 bits of tf32), an f32,
 * f64 or i32 accumulator as the operands suggest, one rounding, the same bits every time. A field
 * permits a loss and never demands it. Bits count the significand with its hidden bit: f16 has 11. */
typedef struct {
    int input_bits;
    int accumulator_bits;
    int partial_bits; /* of partial sums that are stored and read back */
    int splits;       /* how many such sums make one result; 0 if not known */
    int products;     /* 3 or 9, where narrower products emulate each term */
    assay_transform transform;
    bool half_range;           /* inputs pass through f16's exponent range */
    bool rounds_before_adding; /* to the result's dtype and range, before adding bias and the old result */
    bool nondeterministic;
    bool drops_nans;     /* a result that a NaN arises in or spreads to may be anything */
    bool ties_away;      /* an integer result rounds a half away from zero */
    int overread_bytes;  /* it reads, and ignores, up to this many bytes past an input */
    int activation_bits; /* GELU or SiLU is good to so many bits of its input's size; 0 stands for 16 */
    /* A matmul quantises x to integers of this width, with one scale for each block along the sum; 0 for a whole row.
     */
    int requantised_bits, requantised_block;
    int spare[8]; /* all zeros: room for new fields */
} assay_declaration;

/* How a user of the library comes to run a variant on this problem. Reports put a first choice's faults first. The
 * first variant that takes the problem counts as the first choice, unless it is set by hand. */
typedef enum {
    ASSAY_ORIGIN_NOT_SAID,
    ASSAY_FIRST_CHOICE, /* the library runs it by default */
    ASSAY_SUGGESTED,    /* its heuristics offer it, so a framework that tunes may run it */
    ASSAY_SET_BY_HAND,  /* only a caller who names it, or its knobs, runs it */
} assay_origin;

/* One engine, algorithm or split count. Assay hands it over zeroed. */
typedef struct {
    char name[96]; /* stable, and unique among the problem's variants */
    assay_declaration declaration;
    bool compiles;   /* preparing it runs a compiler, so `--variants prebuilt` runs it only as the first choice */
    bool is_retuned; /* it is an earlier variant with other knobs, so `--variants prebuilt` gives it only `signs` */
    bool is_extra;   /* `--variants prebuilt` ends its list here, so only extra variants may follow */
    assay_origin origin;
    int64_t id[8]; /* the backend's own, handed back to `prepare` */
} assay_variant;

/* `offset` bytes into memory that the backend allocated. */
typedef struct {
    void *handle;
    int64_t offset;
} assay_buffer;

/* Where a handle is an address, as with host and CUDA memory. */
static inline void *assay_address(assay_buffer buffer) {
    return buffer.handle ? (char *)buffer.handle + buffer.offset : NULL;
}

typedef struct {
    assay_buffer tensor[ASSAY_MAX_TENSORS]; /* each tensor's first element, for the slots that `assay_uses` */
    assay_buffer workspace;                 /* aligned, of exactly the size asked for, and full of NaN */
} assay_buffers;

/* Two stretches of the backend's memory that do not overlap, of at least one byte and any alignment. */
typedef struct {
    assay_buffer to, from;
    int64_t bytes;
} assay_pair;

/* Defined in assay/pattern.h. */
typedef struct assay_pattern assay_pattern;

/* Memory that the host cannot address. A write, a fill or a copy may be left queued, if it has
 * taken its copy of the source, and later calls and `run` see its effect. */
typedef struct {
    assay_status (*write)(void *context, assay_buffer to, const void *from, int64_t bytes, assay_error *error);
    assay_status (*read)(void *context, assay_buffer from, void *to, int64_t bytes, assay_error *error);
    assay_status (*fill)(void *context, assay_buffer to, uint8_t byte, int64_t bytes, assay_error *error);

    /* Aligned to ASSAY_ALIGNMENT. Running out is ASSAY_NO_MEMORY. */
    assay_status (*allocate)(void *context, int64_t bytes, void **handle, assay_error *error);
    void (*free)(void *context, void *handle, int64_t bytes);

    /* Optional. With these, `allocate` only reserves addresses, and Assay maps whole pages of them.
     * That lets it put buffers against unmapped pages, and test huge strides in little memory. */
    int64_t (*page_size)(void *context);
    assay_status (*map)(void *context, assay_buffer at, int64_t bytes, assay_error *error);
    void (*unmap)(void *context, assay_buffer at, int64_t bytes);

    /* Optional. Assay names the host memory that it will read into and write from. */
    void (*pin)(void *context, void *host, int64_t bytes);
    void (*unpin)(void *context, void *host);

    /* Optional, beside `map`, and only for speed: Assay then keeps copies of its data in this memory, and
     * reads back only what differs from them. `count` is at most ASSAY_MAX_PAIRS. */
    assay_status (*copy)(void *context, const assay_pair *pairs, int count, assay_error *error);
    assay_status (*compare)(void *context, const assay_pair *pairs, int count, bool *same, assay_error *error);

    /* Optional, and only for speed: Assay then makes and compares its large tensors in this memory. */
    assay_status (*expand)(void *context, const assay_pattern *pattern, assay_error *error);
    assay_status (*compare_pattern)(void *context, const assay_pattern *pattern, bool *same, assay_error *error);
} assay_memory;

typedef struct {
    const char *key, *value;
} assay_option;

typedef struct {
    const assay_option *options; /* from `--option`; refuse one that is not yours with ASSAY_INVALID */
    int option_count;
    int worker; /* counts from 0 under `--jobs`: take device `worker % devices` */
} assay_setup;

/* What a result depends on, such as "device", "driver" and library versions. Expectations match on these. */
typedef struct {
    int count;
    struct {
        char key[32], value[128];
    } fact[ASSAY_MAX_FACTS];
} assay_environment;

__attribute__((format(printf, 3, 4))) static inline void assay_describe(assay_environment *environment, const char *key,
                                                                        const char *format, ...) {
    if (environment->count == ASSAY_MAX_FACTS) return;
    va_list arguments;
    va_start(arguments, format);
    snprintf(environment->fact[environment->count].key, sizeof environment->fact[0].key, "%s", key);
    vsnprintf(environment->fact[environment->count++].value, sizeof environment->fact[0].value, format, arguments);
    va_end(arguments);
}

/* A problem that uses one of these is `unsupported`, unseen by the backend, unless it lists the feature. */
enum {
    ASSAY_FEATURE_SCALES = 1 << 0,       /* a matmul's ASSAY_SCALE_X and ASSAY_SCALE_Y, in f32, one for each `block` */
    ASSAY_FEATURE_RELU = 1 << 1,         /* `relu` */
    ASSAY_FEATURE_SCALE_DTYPES = 1 << 2, /* scales in other formats */
    ASSAY_FEATURE_TILED_SCALES = 1 << 3, /* `has_tiled_scales` */
    ASSAY_FEATURE_CONV_SCALES = 1 << 4,  /* scales on a convolution */
    ASSAY_FEATURE_ZERO_POINTS = 1 << 5,  /* ASSAY_ZERO_X and ASSAY_ZERO_Y, one for each `zero_block` */
    ASSAY_FEATURE_SCALE_OUT = 1 << 6,    /* `has_scale_out` */
    ASSAY_FEATURE_ZERO_OUT = 1 << 7,     /* `has_zero_out` */
    ASSAY_FEATURE_ACCUMULATOR_BIAS = 1 << 8, /* `bias_joins_the_sum` */
    ASSAY_FEATURE_ADDEND = 1 << 9,           /* `has_addend` */
    ASSAY_FEATURE_GELU = 1 << 10,            /* these three are values of `curve` */
    ASSAY_FEATURE_GELU_TANH = 1 << 11,
    ASSAY_FEATURE_SILU = 1 << 12,
    ASSAY_FEATURE_GATED = 1 << 13,       /* `gate` */
    ASSAY_FEATURE_GROUP_ROWS = 1 << 14,  /* `groups`; read the ends in `run`, from ASSAY_GROUP_ENDS or `group_ends` */
    ASSAY_EVERY_FEATURE = (1 << 15) - 1, /* of this header */
};

/* The same holds for dtypes. Write a set of them as ASSAY_DTYPE_BIT(ASSAY_E4M3FNUZ) | ASSAY_DTYPE_BIT(ASSAY_BF16). */
#define ASSAY_DTYPE_BIT(dtype) (UINT64_C(1) << (dtype))
#define ASSAY_COMMON_DTYPES (ASSAY_DTYPE_BIT(ASSAY_I32 + 1) - 1) /* f64 to i32 */
#define ASSAY_EVERY_DTYPE (ASSAY_DTYPE_BIT(ASSAY_DTYPES) - 1)    /* of this header */

typedef struct {
    int version; /* ASSAY_BACKEND_VERSION */
    unsigned features;
    const char *name;

    assay_status (*open)(const assay_setup *setup, void **context, assay_environment *environment, assay_error *error);
    void (*close)(void *context);

    /* Names candidate `index`, counting from 0 in the library's own order of preference. Past the
     * last it returns ASSAY_UNSUPPORTED, with the reason if there was none. Left out, there is one
     * variant, "default", with the strict declaration. */
    assay_status (*variant)(void *context, const assay_problem *problem, int index, assay_variant *variant,
                            assay_error *error);

    /* May decline with ASSAY_UNSUPPORTED. Exact checks prepare a variant again with an alpha and beta of their own. */
    assay_status (*prepare)(void *context, const assay_problem *problem, const assay_variant *variant, void **plan,
                            int64_t *workspace_bytes, assay_error *error);
    void (*release)(void *context, void *plan);

    /* Returns when the work is complete. Inputs change between runs of one plan, so any reordering
     * of weights belongs in here. A plan's first run may still decline with ASSAY_UNSUPPORTED. */
    assay_status (*run)(void *context, const assay_problem *problem, void *plan, const assay_buffers *buffers,
                        assay_error *error);

    const assay_memory *memory; /* NULL for host memory */
    uint64_t dtypes;            /* that it knows; 0 stands for ASSAY_COMMON_DTYPES */

    /* For a backend that lists only a sample of its variants: makes the one with this name, or returns
     * ASSAY_UNSUPPORTED. Assay asks when `--variants` gives a name, and the list has only extra variants left. */
    assay_status (*variant_named)(void *context, const assay_problem *problem, const char *name, assay_variant *variant,
                                  assay_error *error);

    /* Optional, for speed, where `variant` or `prepare` keeps the host busy. A long run without `--jobs` then has up to
     * so many processes, and at most 4. All have `worker` 0, and each runs a stretch of the cases.
     *
     * They mostly take turns at the device, but only to save time, so it must keep processes apart as a GPU does. A
     * case that meets a timeout or ASSAY_NO_MEMORY runs again alone, so report a lack of memory as nothing else. */
    int sharing_processes;
} assay_backend;

#ifdef __cplusplus
extern "C"
#else
extern
#endif
    __attribute__((visibility("default"))) const assay_backend assay_plugin;

#endif
