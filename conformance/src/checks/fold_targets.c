/* Chooses how short the axes of a table are. */
#include "fold.h"
#include <assay/arithmetic.h>

/* A table's cost is counted in the reference's multiply-adds. Making and moving an element takes about so many. */
enum { ELEMENT_COST = 64, LONG_SUM = 1 << 16 };

/* Each step cuts the links of one kind to a length, while the table costs more than 2^cost. Sums are cut only if they
 * are long, and every axis keeps enough entries that two of its indices seldom share one in every trial. */
static const struct {
    assay_link_kind kind;
    int length, cost;
} steps[] = {
    {ASSAY_GROUP_LINK, 3, 26},    {ASSAY_FREE_LINK, 128, 26},    {ASSAY_SLIDING_LINK, 4096, 26},
    {ASSAY_FREE_LINK, 64, 26},    {ASSAY_SLIDING_LINK, 256, 26}, {ASSAY_FREE_LINK, 32, 26},
    {ASSAY_SLIDING_LINK, 16, 26}, {ASSAY_FREE_LINK, 16, 27},     {ASSAY_SUMMED_LINK, 4096, 26},
    {ASSAY_SUMMED_LINK, 256, 26}, {ASSAY_SUMMED_LINK, 16, 26},   {ASSAY_SUMMED_LINK, 4, 26},
    {ASSAY_FREE_LINK, 8, 27},     {ASSAY_FREE_LINK, 4, 29},
};

static double cost_of(const assay_problem *problem) {
    double cost = assay_flops(problem) / 2;
    for (assay_slot slot = 0; slot < ASSAY_SLOTS; slot++)
        if (assay_uses(problem, slot)) cost += ELEMENT_COST * (double)assay_elements(&problem->tensor[slot]);
    return cost;
}

/* Copies cannot be made along an axis on which elements share memory, unless its stride is 0. A sum's padding needs
 * every term to itself, one scale for all of it, and no zero point. The rows of groups stay as they are. */
static bool can_fold(const assay_problem *problem, const assay_link *link, assay_link_kind kind) {
    const bool is_along_rows = link->axis[ASSAY_X] == 1 && link->axis[ASSAY_OUT] == 1;
    if (problem->groups && (is_along_rows || (kind == ASSAY_GROUP_LINK && problem->direction == ASSAY_BACKWARD_Y)))
        return false;
    for (assay_slot slot = 0; slot < ASSAY_SLOTS; slot++) {
        if (!assay_uses(problem, slot) || link->axis[assay_owner_of(slot)] < 0) continue;
        const assay_tensor *tensor = &problem->tensor[slot];
        if (kind == ASSAY_SUMMED_LINK ? assay_tensor_overlaps(tensor) : assay_is_interleaved(tensor)) return false;
    }
    if (kind != ASSAY_SUMMED_LINK) return true;
    return assay_longest_sum(problem) > LONG_SUM && !assay_has_zero_points(problem) &&
           !assay_scale_varies_along_sum(problem, 0) && !assay_scale_varies_along_sum(problem, 1);
}

assay_fold_targets assay_fold_targets_of(const assay_problem *problem) {
    assay_fold_targets targets = {0};
    double cost = cost_of(problem);
    if (cost <= 0x1.8p26) return targets;
    const assay_geometry geometry = assay_geometry_of(problem);
    const assay_recipe longest_periods = {.stream = ASSAY_PERIOD_CHOICES - 1};
    targets.any = true;
    for (int step = 0; step < ASSAY_COUNT(steps); step++)
        for (int i = 0; i < geometry.links && cost > (double)(INT64_C(1) << steps[step].cost); i++) {
            const assay_link *link = &geometry.link[i];
            if (assay_kind_of_link(&geometry, link) != steps[step].kind || !can_fold(problem, link, steps[step].kind))
                continue;
            targets.length[i] = steps[step].length;
            assay_fold fold;
            assay_fold_problem(problem, &targets, &longest_periods, 0, &fold);
            cost = cost_of(&fold.table);
        }
    return targets;
}
