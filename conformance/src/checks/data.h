/* A trial's data and its answer. Both are a pure function of the seed, the problem's lengths and dtypes,
 * the recipe and the logical index, so one set serves every layout and every variant with that recipe. */
#ifndef ASSAY_DATA_H
#define ASSAY_DATA_H

#include "../watch/watch.h"
#include "recipe.h"

/* Also compiles a function for AVX-512, to be picked at run time. */
#if defined(__x86_64__) && __GNUC__ >= 12
#define ASSAY_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "default")))
#else
#define ASSAY_VECTORISED
#endif

/* Compared as bytes. */
typedef struct {
    assay_problem problem; /* packed in logical order, so that an offset counts elements in that order */
    int64_t alias_strides[ASSAY_SLOTS]
                         [ASSAY_MAX_RANK]; /* what draws an element: its real strides if elements share memory */
    uint64_t seed;
    assay_recipe recipe;
} assay_data_key;

/* Who pairs with whom, within one stretch of a paired axis. */
typedef struct {
    int32_t leader;
    int8_t factor; /* of the leader's value; in a triple, of half of it */
    bool triple;
} assay_partner;

typedef struct {
    assay_data_key key;
    assay_geometry geometry;
    uint64_t identity, last_used, random[ASSAY_SLOTS];
    bool streamed;

    int paired_axis[ASSAY_SLOTS]; /* or -1 */
    int64_t paired_length, stretch;
    assay_array partners; /* a whole stretch, then the last one */

    assay_array values[ASSAY_SLOTS]; /* unless streamed */
    bool all_zero;                   /* the answer, which `want` then does not hold */
    int64_t count;                   /* of judged results */
    assay_array want;                /* f64, not yet rounded */
    assay_array samples;             /* if streamed: the offset of each judged result */
    int64_t planned;                 /* samples chosen beforehand; the rest are suspects found while scanning */
    assay_array *got, *scratch;      /* the store's */
} assay_data;

enum { ASSAY_STORED_DATA = 48 };

/* Keeps the data of the problem in hand, within a budget of memory. */
typedef struct {
    assay_data data[ASSAY_STORED_DATA];
    assay_array got, scratch; /* `got` is the last result, in logical order and its own dtype */
    uint64_t clock;
    int64_t budget;
} assay_data_store;

/* Data stays valid until the next call. ASSAY_UNSUPPORTED if its answer is out of reach. */
assay_status assay_data_get(assay_data_store *store, const assay_problem *problem, const assay_recipe *recipe,
                            uint64_t seed, assay_data **found, assay_error *error);
void assay_data_free(assay_data_store *store);

/* For the watch. Receiving fills `got`. */
assay_contents assay_data_contents(assay_data *data);

static inline const assay_tensor *assay_data_result(const assay_data *data) {
    return &data->key.problem.tensor[data->geometry.roles.result];
}
static inline double assay_data_want(const assay_data *data, int64_t n) {
    return data->all_zero ? 0 : ((const double *)data->want.data)[n];
}
static inline int64_t assay_data_offset(const assay_data *data, int64_t n) {
    return data->streamed ? ((const int64_t *)data->samples.data)[n] : n;
}

/* For the definition. The data must be held whole. */
assay_inputs assay_data_inputs(const assay_data *data);

/* generate.c */
assay_status assay_prepare_generator(assay_data *data, assay_error *error);
/* Writes a box of a tensor, packed, in its dtype. */
void assay_generate(const assay_data *data, assay_slot slot, const int64_t *first, const int64_t *length, void *to);
/* One element as the recipe's fill draws it, and as the data holds it. */
double assay_drawn_value(const assay_data *data, assay_slot slot, int64_t offset);
double assay_data_value(const assay_data *data, assay_slot slot, int64_t offset);
double assay_data_term(const assay_data *data, const assay_term *term);

/* patterns.c: these need the values held whole. */
void assay_place_sparse(assay_data *data);
void assay_plant(assay_data *data);

/* stream.c */
assay_status assay_choose_samples(assay_data *data, const assay_problem *problem, assay_error *error);
/* Takes the samples, and any result that cannot be right, from a packed box of the result. */
void assay_sample_box(assay_data *data, const assay_piece *piece, const void *box);

/* The bits that a float result starts as: a signalling NaN where there is one, which arithmetic would change. */
uint64_t assay_poison(assay_dtype dtype);

#endif
