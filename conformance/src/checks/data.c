/* Making data and its answer, keeping it, and moving it to and from a layout. */
#include "data.h"
#include <assay/arithmetic.h>
#include <math.h>

uint64_t assay_poison(assay_dtype dtype) {
    static const uint64_t poison[ASSAY_DTYPES] = {
        [ASSAY_F64] = 0x7ff00000a55a0001,
        [ASSAY_F32] = 0x7f80a55a,
        [ASSAY_TF32] = 0x7f80a55a,
        [ASSAY_F16] = 0x7c5a,
        [ASSAY_BF16] = 0x7f9a,
        [ASSAY_E4M3] = 0xff,
        [ASSAY_E5M2] = 0x7d,
        [ASSAY_I8] = 0x7b,
        [ASSAY_U8] = 0x7b,
        [ASSAY_I32] = 0x7b7b7b7b,
    };
    return poison[dtype];
}

static int64_t bytes_of(const assay_tensor *tensor) {
    return assay_elements(tensor) * assay_format_of(tensor->dtype)->size;
}

static void make_key(assay_data_key *key, const assay_problem *problem, const assay_recipe *recipe, uint64_t seed) {
    memset(key, 0, sizeof *key);
    assay_problem *logical = &key->problem;
    logical->op = problem->op;
    logical->direction = problem->direction;
    logical->alpha = problem->alpha;
    logical->beta = problem->beta;
    logical->add_bias = problem->add_bias;
    logical->relu = problem->relu;
    memcpy(logical->window, problem->window, sizeof logical->window);
    memcpy(logical->block, problem->block, sizeof logical->block);
    for (assay_slot slot = 0; slot < ASSAY_SLOTS; slot++) {
        if (slot > ASSAY_OUT && !assay_uses(problem, slot)) continue;
        logical->tensor[slot] = problem->tensor[slot];
        assay_tensor_pack(&logical->tensor[slot], NULL);
        const assay_tensor *drawn_by =
            assay_tensor_overlaps(&problem->tensor[slot]) ? &problem->tensor[slot] : &logical->tensor[slot];
        memcpy(key->alias_strides[slot], drawn_by->stride, sizeof drawn_by->stride);
    }
    key->seed = seed;
    key->recipe = *recipe;
}

static assay_status compute(const assay_problem *problem, void *const *values, double *want, assay_error *error) {
    assay_problem wide = *problem;
    wide.tensor[assay_roles_of(problem->direction).result].dtype = ASSAY_F64;
    return assay_compute(&wide, assay_inputs_of(problem, values), want, error);
}

/* An f64 kernel errs no more than an f64 reference. So split a = a1 + a2 and b = b1 + b2, with a1 and b1
 * on a grid so coarse that their sums are exact, and the rest too small for its error to matter. */
static assay_status compute_compensated(assay_data *data, void *const *values, assay_error *error) {
    const assay_problem *problem = &data->key.problem;
    const assay_slot slots[] = {data->geometry.roles.a, data->geometry.roles.b};
    const int operands = slots[1] == ASSAY_SLOTS ? 1 : 2,
              grid = (51 - ilogb((double)assay_longest_sum(problem) + 1)) / 2;
    int64_t count[2] = {0};
    for (int i = 0; i < operands; i++) count[i] = assay_elements(&problem->tensor[slots[i]]);
    ASSAY_TRY(
        assay_array_reserve(data->scratch, (2 * (count[0] + count[1]) + data->count) * (int64_t)sizeof(double), error));
    double *sums = data->scratch->data, *want = data->want.data,
           *coarse[2] = {sums + data->count, sums + data->count + 2 * count[0]};
    assay_problem part = *problem;
    for (int i = 0; i < operands; i++) {
        const double shifter = ldexp(1.5, 52 - grid + data->key.recipe.fill[slots[i]].exponent);
        double *fine = coarse[i] + count[i];
        assay_decode(problem->tensor[slots[i]].dtype, values[slots[i]], fine, count[i]);
        for (int64_t n = 0; n < count[i]; n++) fine[n] -= coarse[i][n] = fine[n] + shifter - shifter;
        part.tensor[slots[i]].dtype = ASSAY_F64;
    }
    part.alpha = 1;
    part.add_bias = part.relu = false;
    part.beta = 0;
    void *parts[ASSAY_SLOTS + 1] = {0};
    for (int n = 2 * operands - 1; n >= 0; n--, part.beta = 1) { /* the smallest first */
        for (int i = 0; i < operands; i++) parts[slots[i]] = coarse[i] + (n >> i & 1) * count[i];
        ASSAY_TRY(compute(&part, parts, sums, error));
    }
    /* With no operands left to multiply, the reference gives beta * old + bias. */
    part = *problem;
    part.alpha = 0;
    part.relu = false;
    ASSAY_TRY(compute(&part, values, want, error));
    for (int64_t n = 0; n < data->count; n++) {
        want[n] = fma(problem->alpha, sums[n], want[n]);
        if (problem->relu && want[n] < 0) want[n] = 0;
    }
    return ASSAY_OK;
}

static void list_values(const assay_data *data, void *values[ASSAY_SLOTS]) {
    for (assay_slot slot = 0; slot < ASSAY_SLOTS; slot++) values[slot] = data->values[slot].data;
}

assay_inputs assay_data_inputs(const assay_data *data) {
    void *values[ASSAY_SLOTS];
    list_values(data, values);
    return assay_inputs_of(&data->key.problem, values);
}

static assay_status find_answer(assay_data *data, const assay_data *base, assay_error *error) {
    const assay_problem *problem = &data->key.problem;
    const assay_roles roles = data->geometry.roles;
    if (data->all_zero) return ASSAY_OK;
    ASSAY_TRY(assay_array_reserve(&data->want, data->count * (int64_t)sizeof(double), error));
    if (base)
        return assay_tensor_copy(&(assay_tensor){ASSAY_F64, 1, {data->count}, {1}}, base->want.data,
                                 &(assay_tensor){ASSAY_F64, 1, {data->count}, {1}}, data->want.data, error);
    void *values[ASSAY_SLOTS];
    list_values(data, values);
    if (problem->beta != 0)
        assay_decode(problem->tensor[roles.result].dtype, values[roles.result], data->want.data, data->count);
    const bool rounds = problem->tensor[roles.result].dtype == ASSAY_F64 &&
                        problem->tensor[roles.a].dtype == ASSAY_F64 &&
                        data->key.recipe.fill[roles.a].values == ASSAY_REALS;
    if (rounds && !problem->block[0].rows && !problem->block[1].rows) return compute_compensated(data, values, error);
    return compute(problem, values, data->want.data, error);
}

/* An integer result starts far from its answer, where neither rounding nor a change of sign would put it. */
static assay_status start_off_the_answer(assay_data *data, assay_error *error) {
    const assay_tensor *result = assay_data_result(data);
    assay_array *start = &data->values[data->geometry.roles.result];
    ASSAY_TRY(assay_array_reserve(start, bytes_of(result), error));
    if (data->all_zero) memset(start->data, 0, (size_t)bytes_of(result));
    else assay_encode(result->dtype, data->want.data, start->data, data->count);
    unsigned char *bytes = start->data;
    for (int64_t i = 0, count = bytes_of(result); i < count; i++) bytes[i] ^= 0x5a;
    return ASSAY_OK;
}

static assay_status make_whole(assay_data *data, const assay_data *base, assay_error *error) {
    const assay_problem *problem = &data->key.problem;
    const assay_recipe *recipe = &data->key.recipe;
    const assay_roles roles = data->geometry.roles;
    data->count = assay_elements(assay_data_result(data));
    for (assay_slot slot = 0; slot < ASSAY_SLOTS; slot++) {
        if (!assay_uses(problem, slot) || (slot == roles.result && problem->beta == 0)) continue;
        ASSAY_TRY(assay_array_reserve(&data->values[slot], bytes_of(&problem->tensor[slot]), error));
        if (recipe->pattern == ASSAY_SPARSE && slot == (recipe->chosen ? roles.b : roles.a)) assay_place_sparse(data);
        else
            assay_generate(data, slot, (int64_t[ASSAY_MAX_RANK]){0}, problem->tensor[slot].length,
                           data->values[slot].data);
    }
    if (!base) { /* the reference copies each tensor to f64 */
        int64_t elements = 0;
        for (assay_slot slot = 0; slot <= ASSAY_OUT; slot++) elements += assay_elements(&problem->tensor[slot]);
        ASSAY_TRY(assay_host_require(elements * (int64_t)sizeof(double), error));
    }
    ASSAY_TRY(find_answer(data, base, error));
    if (recipe->planted) assay_plant(data);
    return problem->beta == 0 && assay_format_of(assay_data_result(data)->dtype)->integer
               ? start_off_the_answer(data, error)
               : ASSAY_OK;
}

static int64_t held_bytes(const assay_data *data) {
    int64_t bytes = data->want.capacity;
    for (assay_slot slot = 0; slot < ASSAY_SLOTS; slot++) bytes += data->values[slot].capacity;
    return bytes;
}

static void empty(assay_data *data) {
    for (assay_slot slot = 0; slot < ASSAY_SLOTS; slot++) assay_array_free(&data->values[slot]);
    assay_array_free(&data->want);
    assay_array_free(&data->samples);
    assay_array_free(&data->partners);
    data->identity = data->last_used = 0;
}

void assay_data_free(assay_data_store *store) {
    for (int i = 0; i < ASSAY_STORED_DATA; i++) empty(&store->data[i]);
    assay_array_free(&store->got);
    assay_array_free(&store->scratch);
}

/* Takes over the first entry that another problem left, so that its memory is reused. Over the
 * budget, the newest goes: the checks come round in a cycle, which would defeat dropping the oldest. */
static assay_data *vacancy(assay_data_store *store, const assay_data_key *key, const assay_data *keep) {
    assay_data *vacant = NULL, *newest = NULL;
    int64_t held = 0;
    for (assay_data *data = store->data; data < store->data + ASSAY_STORED_DATA; data++) {
        const bool stale = data->identity == 0 ||
                           memcmp(data->key.problem.tensor, key->problem.tensor, sizeof key->problem.tensor) != 0 ||
                           data->key.problem.direction != key->problem.direction || data->key.seed != key->seed;
        if (stale && !vacant) vacant = data;
        else if (stale && held + held_bytes(data) > store->budget / 2) empty(data);
        if (!stale && data != keep && (!newest || data->last_used > newest->last_used)) newest = data;
        held += held_bytes(data);
    }
    return vacant && (held < store->budget || held_bytes(vacant) > 0 || !newest) ? vacant : newest;
}

assay_status assay_data_get(assay_data_store *store, const assay_problem *problem, const assay_recipe *recipe,
                            uint64_t seed, assay_data **found, assay_error *error) {
    assay_data_key key;
    make_key(&key, problem, recipe, seed);
    const bool streamed = assay_is_streamed(problem);
    /* Samples follow the layout, so streamed data is not shared. */
    for (assay_data *data = store->data; !streamed && data < store->data + ASSAY_STORED_DATA; data++)
        if (data->identity && memcmp(&data->key.recipe, recipe, sizeof *recipe) == 0 &&
            memcmp((const char *)&data->key, (const char *)&key, sizeof key) == 0) {
            data->last_used = ++store->clock;
            *found = data;
            return assay_array_reserve(&store->got, bytes_of(assay_data_result(data)), error);
        }
    assay_data *base = NULL;
    if (recipe->tilt || recipe->planted) {
        assay_recipe plain = *recipe;
        plain.tilt = plain.planted = 0;
        ASSAY_TRY(assay_data_get(store, problem, &plain, seed, &base, error));
    }
    if (streamed) assay_data_free(store);
    assay_data *data = *found = vacancy(store, &key, base);
    data->identity = 0;
    memcpy(&data->key, &key, sizeof key);
    data->geometry = assay_geometry_of(&key.problem);
    data->streamed = streamed;
    data->got = &store->got;
    data->scratch = &store->scratch;
    data->all_zero =
        recipe->unanswered || (recipe->pattern == ASSAY_PAIRED && !data->geometry.link[recipe->link].slides);
    ASSAY_TRY(assay_prepare_generator(data, error));
    if (!streamed) ASSAY_TRY(assay_array_reserve(&store->got, bytes_of(assay_data_result(data)), error));
    ASSAY_TRY(streamed ? assay_choose_samples(data, problem, error) : make_whole(data, base, error));
    data->identity = data->last_used = ++store->clock;
    return ASSAY_OK;
}

/* A piece's elements in logical order: where the data holds them, or else in the scratch. */
static assay_status find_box(assay_data *data, assay_slot slot, const assay_piece *piece, const assay_array *whole,
                             assay_tensor *box, char **at, assay_error *error) {
    const assay_tensor *logical = &data->key.problem.tensor[slot];
    *box = *logical;
    memcpy(box->length, piece->tensor.length, sizeof box->length);
    if (data->streamed) {
        assay_tensor_pack(box, NULL);
        ASSAY_TRY(assay_array_reserve(data->scratch, bytes_of(box), error));
    }
    *at = data->streamed
              ? data->scratch->data
              : (char *)whole->data + assay_tensor_offset(logical, piece->first) * assay_format_of(box->dtype)->size;
    return ASSAY_OK;
}

static assay_status render(void *context, assay_slot slot, const assay_piece *piece, void *to, assay_error *error) {
    assay_data *data = context;
    assay_tensor box = piece->tensor;
    if (slot == data->geometry.roles.result && data->key.problem.beta == 0 &&
        (data->streamed || !assay_format_of(box.dtype)->integer)) {
        const uint64_t poison = assay_poison(box.dtype); /* little-endian */
        memset(box.stride, 0, sizeof box.stride);
        return assay_tensor_copy(&box, &poison, &piece->tensor, to, error);
    }
    char *from;
    ASSAY_TRY(find_box(data, slot, piece, &data->values[slot], &box, &from, error));
    if (data->streamed) assay_generate(data, slot, piece->first, box.length, from);
    if (!assay_tensor_overlaps(&piece->tensor)) return assay_tensor_copy(&box, from, &piece->tensor, to, error);
    for (int64_t n = 0, index[ASSAY_MAX_RANK], size = assay_format_of(box.dtype)->size; n < assay_elements(&box); n++) {
        assay_tensor_index(&box, n, index);
        memcpy((char *)to + assay_tensor_offset(&piece->tensor, index) * size,
               from + assay_tensor_offset(&box, index) * size, (size_t)size);
    }
    return ASSAY_OK;
}

static assay_status receive(void *context, const assay_piece *piece, const void *from, assay_error *error) {
    assay_data *data = context;
    assay_tensor box;
    char *to;
    ASSAY_TRY(find_box(data, data->geometry.roles.result, piece, data->got, &box, &to, error));
    ASSAY_TRY(assay_tensor_copy(&piece->tensor, from, &box, to, error));
    if (data->streamed) assay_sample_box(data, piece, to);
    return ASSAY_OK;
}

assay_contents assay_data_contents(assay_data *data) {
    if (data->streamed) data->count = data->planned;
    return (assay_contents){render, receive, data, data->identity};
}
