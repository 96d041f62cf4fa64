#include "ladder.h"
#include "subject.h"
#include <assay/arithmetic.h>

enum { BLOCK_OF_Y = -1 }; /* the length along the sum that shares a scale of y */

static const struct {
    assay_declaration loss;
    const char *behaviour;
} ladder[] = {
    {{.ties_away = true}, "rounds ties away from zero"},
    {{.rounds_before_adding = true}, "rounds before it adds"},
    {{.activation_bits = 10}, "has an activation that is good to 10 bits"},
    {{.activation_bits = 8, .rounds_before_adding = true}, "has an activation that is good to 8 bits"},
    {{.half_range = true}, "has only f16's exponent range"},
    {{.input_bits = 24, .accumulator_bits = 24}, "computes in f32"},
    {{.accumulator_bits = 24}, "accumulates in f32"},
    {{.products = 3}, "emulates each product with three narrower ones"},
    {{.input_bits = 16, .products = 3}, "emulates each product with three of bf16"},
    {{.input_bits = 11}, "keeps 11 bits of its inputs"},
    {{.input_bits = 11, .half_range = true}, "converts its inputs to f16"},
    {{.input_bits = 8}, "keeps 8 bits of its inputs"},
    {{.requantised_bits = 8, .requantised_block = BLOCK_OF_Y}, "quantises x to 8 bits"},
    {{.requantised_bits = 8, .requantised_block = 32}, "quantises x to 8 bits"},
    {{.requantised_bits = 8}, "quantises x to 8 bits"},
    {{.accumulator_bits = 14}, "accumulates in 14 bits"},
    {{.partial_bits = 11, .rounds_before_adding = true}, "keeps sums in 11 bits"},
    {{.input_bits = 11, .partial_bits = 11, .half_range = true, .rounds_before_adding = true}, "computes through f16"},
    {{.partial_bits = 8, .rounds_before_adding = true}, "keeps sums in 8 bits"},
    {{.transform = ASSAY_WINOGRAD, .rounds_before_adding = true}, "behaves as a transform"},
    {{.transform = ASSAY_FFT, .rounds_before_adding = true}, "behaves as a transform"},
    {{.input_bits = 11, .transform = ASSAY_WINOGRAD, .rounds_before_adding = true},
     "behaves as a transform on 11-bit inputs"},
    {{.partial_bits = 11, .transform = ASSAY_WINOGRAD, .rounds_before_adding = true},
     "behaves as a transform in 11 bits"},
};

static int fewer_bits(int own, int loss) { return loss > 0 && loss < own ? loss : own; }

static assay_declaration with_loss(assay_declaration own, assay_declaration loss) {
    assay_declaration d = own;
    d.input_bits = fewer_bits(own.input_bits, loss.input_bits);
    d.accumulator_bits = fewer_bits(own.accumulator_bits, loss.accumulator_bits);
    d.partial_bits = fewer_bits(own.partial_bits, loss.partial_bits);
    if (d.partial_bits < own.partial_bits) d.splits = 0;
    if (loss.products > own.products) d.products = loss.products;
    d.activation_bits = fewer_bits(own.activation_bits, loss.activation_bits);
    if (loss.requantised_bits && !own.requantised_bits) {
        d.requantised_bits = loss.requantised_bits;
        d.requantised_block = loss.requantised_block;
    }
    d.half_range |= loss.half_range;
    d.rounds_before_adding |= loss.rounds_before_adding;
    d.ties_away |= loss.ties_away;
    return d;
}

static bool is_weaker(assay_declaration d, assay_declaration own) {
    return d.input_bits != own.input_bits || d.accumulator_bits != own.accumulator_bits ||
           d.partial_bits != own.partial_bits || d.products != own.products || d.transform != own.transform ||
           d.half_range != own.half_range || d.rounds_before_adding != own.rounds_before_adding ||
           d.ties_away != own.ties_away || d.activation_bits != own.activation_bits ||
           d.requantised_bits != own.requantised_bits;
}

/* Integers that go into an integer result pass through nothing narrower than f32. Errors of that size there come from
 * saturation, which no declaration may excuse. Only float convolutions are transformed, and only inputs of f32 or more
 * are emulated. Only a kernel that writes bf16 has a reason to keep the steps of its activation in bf16. */
static bool suits(const assay_problem *problem, assay_declaration loss) {
    const assay_roles roles = assay_roles_of(problem->direction);
    if (roles.b == ASSAY_SLOTS) return !loss.transform && !loss.products && !loss.requantised_bits;
    const assay_format *a = assay_format_of(problem->tensor[roles.a].dtype);
    const assay_format *b = assay_format_of(problem->tensor[roles.b].dtype);
    const bool are_floats = !a->integer && !b->integer;
    if (a->integer && b->integer && !assay_has_scales(problem)) {
        const int f32_bits = assay_format_of(ASSAY_F32)->bits;
        const bool is_integer_result = assay_format_of(problem->tensor[roles.result].dtype)->integer;
        if (loss.accumulator_bits > 0 && loss.accumulator_bits < f32_bits) return false;
        if (loss.partial_bits > 0 && is_integer_result) return false;
    }
    if (loss.activation_bits == assay_format_of(ASSAY_BF16)->bits)
        return problem->curve && problem->tensor[roles.result].dtype == ASSAY_BF16;
    if (loss.requantised_bits) return b->integer && loss.requantised_block != BLOCK_OF_Y;
    if (loss.products) return are_floats && assay_min(a->bits, b->bits) >= assay_format_of(ASSAY_F32)->bits;
    return !loss.transform || (assay_spatial_axes(problem) > 0 && are_floats);
}

/* The bound of a transform in 16 bits has room for almost any fault in an activation. */
static bool hides_activation(const assay_problem *problem, assay_declaration d) {
    return problem->curve && assay_min(d.input_bits, d.partial_bits) <= assay_format_of(ASSAY_F16)->bits;
}

bool assay_next_rung(const assay_problem *problem, assay_declaration declared, assay_rung *rung) {
    const assay_declaration own = assay_declaration_resolve(problem, declared);
    while (rung->next < ASSAY_COUNT(ladder)) {
        assay_declaration loss = ladder[rung->next].loss;
        if (loss.requantised_block == BLOCK_OF_Y && assay_scale_varies_along_sum(problem, ASSAY_Y))
            loss.requantised_block = (int)problem->block[ASSAY_Y].rows;
        rung->behaviour = ladder[rung->next].behaviour;
        assay_declaration base = declared; /* what the default of input_bits is depends on the transform */
        if (loss.transform > base.transform) base.transform = loss.transform;
        base = assay_declaration_resolve(problem, base);
        rung->declaration = assay_declaration_resolve(problem, with_loss(base, loss));
        rung->next++;
        const bool leaves_no_bits = own.transform && (loss.input_bits == 8 || loss.partial_bits == 8);
        if (rung->declaration.requantised_bits && !assay_can_requantise(problem, rung->declaration)) continue;
        if (loss.transform && hides_activation(problem, rung->declaration)) continue;
        if (suits(problem, loss) && !leaves_no_bits && is_weaker(rung->declaration, own)) return true;
    }
    return false;
}
