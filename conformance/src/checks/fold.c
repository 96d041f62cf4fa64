#include "fold.h"
#include <assay/arithmetic.h>
#include <assay/random.h>
#include <stdlib.h>

enum {
    LEAST_BLOCKS = 3,
    LEAST_SLIDING_PERIOD = 7, /* a shift by a multiple of the trials' periods would go unseen */
};

/* One fold in the making. */
typedef struct {
    const assay_problem *problem;
    const assay_recipe *recipe;
    assay_geometry geometry;
    uint64_t key;
    int period_choice;
    assay_fold *fold;
} folding;

static void set_map(const folding *f, assay_slot slot, int axis, assay_axis_map map) {
    f->fold->map[slot][axis] = map;
    f->fold->table.tensor[slot].length[axis] = map.size;
    f->fold->is_folded = true;
}

/* Elements along an operand's axis that share one of its scales or zero points; 0 if those do not vary there. */
static int64_t block_along(const assay_problem *problem, assay_slot companion, const assay_link *link) {
    const assay_tensor *tensor = &problem->tensor[companion];
    const int axis = link->axis[assay_owner_of(companion)];
    if (axis < 0 || !assay_uses(problem, companion) || tensor->length[axis] == 1) return 0;
    if (axis < tensor->rank - 2) return 1;
    const assay_block_size block = assay_block_of(problem, companion);
    return axis == tensor->rank - 2 ? block.rows : block.columns;
}

static int64_t common_multiple(int64_t a, int64_t b) { return assay_saturating_mul(a / assay_gcd(a, b), b); }

static bool has_half_bytes(const assay_problem *problem, const assay_link *link) {
    for (assay_slot slot = 0; slot <= ASSAY_OUT; slot++)
        if (link->axis[slot] >= 0 && assay_is_half_byte(problem->tensor[slot].dtype)) return true;
    return false;
}

/* The least length along a link that is whole blocks, and whole bytes. */
static int64_t common_block(const assay_problem *problem, const assay_link *link) {
    int64_t common = has_half_bytes(problem, link) ? 2 : 1;
    for (assay_slot slot = ASSAY_SCALE_X; assay_is_companion(slot); slot++)
        common = common_multiple(common, assay_max(block_along(problem, slot, link), 1));
    return common;
}

/* Gives every companion on the link its operand's map, counted in blocks. */
static void set_companion_maps(const folding *f, const assay_link *link, assay_slot owner, assay_axis_map map) {
    for (assay_slot slot = ASSAY_SCALE_X; assay_is_companion(slot); slot++) {
        const int64_t block = block_along(f->problem, slot, link);
        if (block == 0 || assay_owner_of(slot) != owner) continue;
        assay_axis_map in_blocks = map;
        in_blocks.size /= block;
        in_blocks.unit /= block;
        if (map.parts) in_blocks.extra /= block;
        set_map(f, slot, link->axis[owner], in_blocks);
    }
}

/* Gives every tensor on the link the same map. */
static void set_link_map(const folding *f, const assay_link *link, assay_axis_map map) {
    for (assay_slot slot = 0; slot < ASSAY_SLOTS; slot++)
        if (link->axis[slot] >= 0) set_map(f, slot, link->axis[slot], map);
    set_companion_maps(f, link, ASSAY_X, map);
    set_companion_maps(f, link, ASSAY_W, map);
}

static bool is_special(const folding *f) { return f->recipe->stream % ASSAY_CHECKS == ASSAY_SPECIAL; }

/* `special` plants values at the end of a table, so there the tensor must end in the table's last unit. */
static assay_axis_map rotated_map(const folding *f, int64_t length, int64_t size, int64_t unit, uint64_t key) {
    assay_axis_map map = {.kind = ASSAY_AXIS_ROTATED, .size = size, .unit = unit, .key = key};
    while (is_special(f) && assay_rotated_run(&map, length - 1).offset < size - unit) map.key++;
    return map;
}

/* A column must stay with its partner, so halves are folded alike, and pairs whole. */
static void fold_gated(const folding *f, const assay_link *link, int64_t target, uint64_t key) {
    const bool has_halves = f->problem->gate == ASSAY_GATED_HALVES;
    const int64_t columns = link->length[ASSAY_OUT];
    const int64_t block = common_block(f->problem, link);
    const int64_t unit = has_halves ? block : common_multiple(block, 2) / 2;
    const int64_t size = assay_saturating_mul(assay_max(target / 2 / unit, LEAST_BLOCKS), unit);
    if (size >= columns || (has_halves && columns % unit != 0)) return;
    const assay_axis_map out = rotated_map(f, columns, size, unit, key);
    assay_axis_map sums = out;
    sums.size *= 2;
    if (has_halves) {
        sums.parts = 2;
        sums.extra = columns;
    } else {
        sums.unit *= 2;
    }
    set_link_map(f, link, sums);
    set_map(f, ASSAY_OUT, link->axis[ASSAY_OUT], out);
}

static void fold_free(const folding *f, const assay_link *link, int64_t target, uint64_t key) {
    if (f->problem->gate && link->axis[ASSAY_OUT] == f->problem->tensor[ASSAY_OUT].rank - 1) {
        fold_gated(f, link, target, key);
        return;
    }
    const int64_t block = common_block(f->problem, link);
    const int64_t size = assay_saturating_mul(assay_max(target / block, LEAST_BLOCKS), block);
    const int64_t length = link->length[f->geometry.roles.result];
    if (size < length) set_link_map(f, link, rotated_map(f, length, size, block, key));
}

static bool is_prime(int64_t number) {
    for (int64_t divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0) return false;
    return true;
}

static int64_t choose_period(const folding *f, int64_t least) {
    int64_t period = least;
    for (int skipped = 0; !is_prime(period) || skipped < f->period_choice; period++) skipped += is_prime(period);
    return period;
}

/* The groups take a few matrices of y in turn, and the rows stay whole. */
static void fold_groups(const folding *f, const assay_link *link, int64_t target) {
    const int64_t period = choose_period(f, target);
    const int64_t groups = link->length[ASSAY_Y];
    if (period >= groups) return;
    const assay_axis_map map = {.kind = ASSAY_AXIS_REPEATED, .size = period, .unit = period, .extra = groups};
    set_map(f, ASSAY_Y, 0, map);
    if (f->problem->add_bias) set_map(f, ASSAY_BIAS, 0, map);
    set_companion_maps(f, link, ASSAY_Y, map);
}

/* The table's centre moves evenly along the axis. Each axis begins at a step of its own. */
static int64_t swept_start(const folding *f, uint64_t key, int64_t size, int64_t room) {
    const int steps = f->recipe->sweep;
    const int64_t step = (f->recipe->round + assay_pattern_draw(key, 0, steps)) % steps;
    const int64_t centre = (size + room) * (2 * step + 1) / (2 * (int64_t)steps);
    return assay_clamp(centre - size / 2, 0, room);
}

/* Where a sum's table lies among zeros. */
static int64_t window_start(const folding *f, uint64_t key, int64_t size, int64_t room) {
    if (f->recipe->sweep && f->recipe->round >= ASSAY_FIRST_WINDOWS) return swept_start(f, key, size, room);
    assay_random random = {.key = assay_hash(key, (uint64_t)f->recipe->round)};
    const int64_t place = (f->recipe->round + (is_special(f) ? 0 : f->recipe->stream)) % 4;
    if (place < 2) return place == 0 ? room : 0;
    return assay_between(&random, 0, room);
}

/* The map that makes an axis `extra` indices longer than its table, by repeats or by zeros. */
static assay_axis_map lengthen(const folding *f, assay_link_kind kind, assay_axis_map repeated, uint64_t key) {
    repeated.kind = ASSAY_AXIS_REPEATED;
    repeated.key = key;
    if (kind == ASSAY_SLIDING_LINK || f->recipe->padding == ASSAY_PAD_WITH_PAIRS) return repeated;
    return (assay_axis_map){
        .kind = ASSAY_AXIS_WINDOW, .size = repeated.size, .start = window_start(f, key, repeated.size, repeated.extra)};
}

static void note_padded_sum(const folding *f, const assay_link *link) {
    f->fold->pads_sum = true;
    f->fold->keeps_terms = false;
    const assay_slot a = f->geometry.roles.a;
    const int64_t windows = assay_ceil_div(link->length[a], f->fold->map[a][link->axis[a]].size);
    f->fold->windows = assay_max(f->fold->windows, windows);
    const assay_slot signed_operand = assay_cancelling_operand(f->problem);
    if (signed_operand != ASSAY_SLOTS) f->fold->map[signed_operand][link->axis[signed_operand]].cancels = true;
}

/* Counted in outputs. No window of those from `margin` to `margin + period` reaches the padding, so they can repeat. */
static void fold_sliding(const folding *f, const assay_link *link, int64_t target, uint64_t key) {
    const assay_link_kind kind = assay_kind_of_link(&f->geometry, link);
    const int64_t stride = link->window.stride;
    const int64_t outputs = link->length[ASSAY_OUT];
    const int64_t margin =
        assay_ceil_div(assay_filter_extent(link) + llabs(link->window.before) + llabs(link->window.after), stride) + 1;
    if (3 * margin >= outputs) return;
    int64_t period = choose_period(f, assay_max(assay_max(target, margin), LEAST_SLIDING_PERIOD));
    if (kind == ASSAY_SLIDING_LINK && f->recipe->sparsity == ASSAY_SPARSE && f->recipe->chosen == 0)
        period = assay_round_up(period, assay_lattice_period(link, f->geometry.roles.a));
    const int64_t step = kind == ASSAY_SUMMED_LINK ? 2 * period : period;
    const int64_t extra = (outputs - 2 * margin - period) / step * step;
    if (extra <= 0) return;

    const assay_axis_map out = lengthen(
        f, kind, (assay_axis_map){.size = outputs - extra, .unit = period, .start = margin, .extra = extra}, key);
    assay_axis_map x = out;
    x.size = link->length[ASSAY_X] - extra * stride;
    x.unit *= stride;
    x.start *= stride;
    x.extra *= stride;
    set_map(f, ASSAY_OUT, link->axis[ASSAY_OUT], out);
    set_map(f, ASSAY_X, link->axis[ASSAY_X], x);
    if (f->problem->has_addend) set_map(f, ASSAY_ADDEND, link->axis[ASSAY_ADDEND], out);
    const assay_slot a = f->geometry.roles.a;
    if (out.kind == ASSAY_AXIS_REPEATED) f->fold->period[link->axis[a]] = a == ASSAY_X ? x.unit : out.unit;
    if (kind == ASSAY_SUMMED_LINK) note_padded_sum(f, link);
}

/* The order of a repeat's terms does not change its sum, so each is rotated, and the period need not be prime. */
static void fold_summed(const folding *f, const assay_link *link, int64_t target, uint64_t key) {
    const int64_t length = link->length[f->geometry.roles.a];
    const int64_t period = target + f->period_choice;
    const int64_t extra = (length - period) / (2 * period) * 2 * period;
    if (extra <= 0) return;
    const assay_axis_map repeated = {.rotates = true, .size = length - extra, .unit = period, .extra = extra};
    set_link_map(f, link, lengthen(f, ASSAY_SUMMED_LINK, repeated, key));
    note_padded_sum(f, link);
}

/* A sparse operand's table has one term for each of its entries, which would leave most of a long sum untouched.
 * So the table's sum is cut to one term for each entry, and each copy of the table puts those terms elsewhere. */
static void stagger(const folding *f) {
    const assay_roles roles = f->geometry.roles;
    const assay_slot sparse = f->recipe->chosen ? roles.b : roles.a;
    const assay_slot dense = f->recipe->chosen ? roles.a : roles.b;
    const int summed = assay_longest_summed_link(&f->geometry);
    const int own = assay_own_link(&f->geometry, sparse);
    if (summed < 0 || own < 0 || f->fold->pads_sum) return;
    /* Each scale of `full` is one of a kind, so that a result shows which was taken. */
    for (int operand = 0; operand < 2; operand++)
        if (f->recipe->fill[assay_scale_slot(operand)].values == ASSAY_FULL_BITS) return;
    if (f->recipe->fill[ASSAY_X].values == ASSAY_QUANTISED_BLOCKS) return;
    if (f->problem->groups && roles.result == ASSAY_Y) return;
    if (dense != ASSAY_SLOTS && assay_tensor_overlaps(&f->problem->tensor[dense])) return;
    const assay_link *along = &f->geometry.link[summed];
    const assay_link *across = &f->geometry.link[own];
    const int64_t length = along->length[sparse];
    const assay_axis_map *entries = &f->fold->map[sparse][across->axis[sparse]];
    if (entries->kind != ASSAY_AXIS_ROTATED) return;
    const int64_t copies = across->length[sparse] / entries->size;
    const int64_t size = assay_round_up(entries->size, common_block(f->problem, along));
    if (copies < 2 || size >= length) return;

    const assay_axis_map repeated = {.kind = ASSAY_AXIS_REPEATED, .size = size, .unit = size, .extra = length};
    const assay_axis_map window = {.kind = ASSAY_AXIS_STAGGERED,
                                   .steering = across->axis[sparse],
                                   .size = size,
                                   .unit = entries->size,
                                   .start = has_half_bytes(f->problem, along) && length % 2 == 0 ? 2 : 1,
                                   .extra = length - size,
                                   .steps = copies};
    set_link_map(f, along, repeated);
    set_map(f, sparse, along->axis[sparse], window);
    f->fold->keeps_terms = false;
}

/* A bias gradient reads neither x nor w, but their shapes must still fit out's. They become a 1 by 1 convolution. */
static void fit_unused_tensors(assay_problem *table) {
    assay_tensor *x = &table->tensor[ASSAY_X];
    assay_tensor *w = &table->tensor[ASSAY_W];
    const assay_tensor *out = &table->tensor[ASSAY_OUT];
    memcpy(x->length, out->length, sizeof x->length);
    x->length[2] = 1;
    w->length[0] = out->length[1];
    w->length[1] = out->length[2];
    for (int axis = 2; axis < w->rank; axis++) w->length[axis] = 1;
    for (int axis = ASSAY_FIRST_SPATIAL; axis < w->rank; axis++)
        table->window[axis - ASSAY_FIRST_SPATIAL] = (assay_window){.stride = 1, .dilation = 1};
}

static void fold_links(const folding *f, const assay_fold_targets *targets) {
    for (int i = 0; i < f->geometry.links; i++) {
        const assay_link *link = &f->geometry.link[i];
        const uint64_t key = assay_hash(f->key, (uint64_t)i);
        if (targets->length[i] == 0) continue;
        if (link->selects) fold_groups(f, link, targets->length[i]);
        else if (link->slides) fold_sliding(f, link, targets->length[i], key);
        else if (assay_kind_of_link(&f->geometry, link) == ASSAY_FREE_LINK) fold_free(f, link, targets->length[i], key);
        else fold_summed(f, link, targets->length[i], key);
    }
    if (f->recipe->sparsity == ASSAY_SPARSE) stagger(f);
}

void assay_fold_problem(const assay_problem *problem, const assay_fold_targets *targets, const assay_recipe *recipe,
                        uint64_t seed, assay_fold *fold) {
    *fold = (assay_fold){.table = *problem, .keeps_terms = true};
    for (assay_slot slot = 0; slot < ASSAY_SLOTS; slot++)
        for (int axis = 0; axis < problem->tensor[slot].rank; axis++)
            fold->map[slot][axis].size = problem->tensor[slot].length[axis];
    if (targets->any) {
        const folding f = {.problem = problem,
                           .recipe = recipe,
                           .geometry = assay_geometry_of(problem),
                           .key = assay_hash(~seed, (uint64_t)recipe->stream),
                           .period_choice = recipe->sweep ? recipe->swept_table : recipe->stream % ASSAY_PERIOD_CHOICES,
                           .fold = fold};
        fold_links(&f, targets);
    }
    if (problem->direction == ASSAY_BACKWARD_BIAS) fit_unused_tensors(&fold->table);
    for (assay_slot slot = 0; slot < ASSAY_SLOTS; slot++) {
        assay_tensor *table = &fold->table.tensor[slot];
        table->dtype = assay_unpacked(table->dtype);
        assay_tensor_pack(table, NULL);
    }
}
