/* The problem that cudnn.cu runs, read from the arguments, and its answer by plain loops.
 *
 * Tensors 0 to 3 are x, w, out and the bias. Besides the arguments in confirm.h:
 *
 *   direction             0 forward, 1 data gradient, 2 weight gradient, 3 bias gradient
 *   type, or type0, ...   0 f32, 1 f16, 2 bf16, 3 f64, 4 i8 (out is i32), 5 i32, 6 e4m3 and 7 e5m2 (out is f32)
 *   n, g, c, k            batch, groups, and the input and output channels of one group
 *   d, h, w and z, y, x   the input's and the filter's lengths
 *   sh, lh, bh, ah, ...   stride, dilation, and padding before and after, along d, h or w
 *   last, or last0, ...   1 puts the channels last, and 2 the first axis (a YXCK filter)
 *   gap0, ...             spare elements after each row
 *   strides0=N,C,D,H,W    a tensor's strides; `last` then places only its axes of length 1
 *   alpha, beta, relu=1, gelu=1, bias=1 (times `factor`)
 *   matmul=1              with last=1, runs a 1x1 filter as a matmul of w rows. Its batch is the groups, or else
 *                         `batch` parts of the rows
 *   scaled=1              multiplies that by 1 twice, as fp8 needs
 *   plant                 1 puts a NaN in the first operand, and 2 an infinity in the second
 *   runs=N                divides the data by 7, and counts the runs that differ from the one before
 */
#ifndef CONVOLUTION_H
#define CONVOLUTION_H

#include "confirm.h"

enum { X, W, OUT, BIAS, TENSORS };
enum { FORWARD, DATA_GRADIENT, WEIGHT_GRADIENT, BIAS_GRADIENT };
enum { FIRST_SPATIAL = 2, SPATIAL = AXES - FIRST_SPATIAL };

typedef struct {
    tensor t[TENSORS];
    int direction;
    int a, b, result; /* the operands and the result, among the tensors */
    int axes;         /* the spatial ones that cuDNN is told of: the last 2, or all 3 */
    int64_t stride[SPATIAL], dilation[SPATIAL], before[SPATIAL], after[SPATIAL];
    bool is_matmul;
} problem;

static const char *const numbers[TENSORS] = {"0", "1", "2", "3"};

static void set_lengths(problem *p) {
    const int64_t n = option("n", 1), g = option("g", 1), c = option("c", 1), k = option("k", 1);
    const int64_t biases = g * (p->direction == DATA_GRADIENT ? c : k);
    p->t[X] = {{n, g * c}};
    p->t[W] = {{g * k, c}};
    p->t[OUT] = {{n, g * k}};
    p->t[BIAS] = {{1, option("scaled", 0) ? 1 : biases, 1, 1, 1}};
    const char *const positions[SPATIAL] = {"d", "h", "w"};
    const char *const taps[SPATIAL] = {"z", "y", "x"};
    for (int i = 0; i < SPATIAL; i++) {
        p->stride[i] = option_of("s", positions[i], 1);
        p->dilation[i] = option_of("l", positions[i], 1);
        p->before[i] = option_of("b", positions[i], 0);
        p->after[i] = option_of("a", positions[i], 0);
        const int64_t input = option(positions[i], 1);
        const int64_t filter = option(taps[i], 1);
        const int64_t reach = p->dilation[i] * (filter - 1) + 1;
        p->t[X].length[FIRST_SPATIAL + i] = input;
        p->t[W].length[FIRST_SPATIAL + i] = filter;
        p->t[OUT].length[FIRST_SPATIAL + i] = (input + p->before[i] + p->after[i] - reach) / p->stride[i] + 1;
    }
}

static void set_strides(tensor *t, const char *number) {
    const int fastest_first[][AXES] = {{4, 3, 2, 1, 0}, {1, 4, 3, 2, 0}, {0, 1, 4, 3, 2}};
    const int *order = fastest_first[option_of("last", number, option("last", 0))];
    const char *list = text_of("strides", number);
    long long given[AXES] = {0};
    if (list) sscanf(list, "%lld,%lld,%lld,%lld,%lld", &given[0], &given[1], &given[2], &given[3], &given[4]);
    int64_t gap = option_of("gap", number, 0);
    int64_t next = 1;
    for (int i = 0; i < AXES; i++) {
        const int axis = order[i];
        t->stride[axis] = next;
        if (t->length[axis] <= 1) continue;
        if (list) t->stride[axis] = given[axis];
        const int64_t end = t->stride[axis] * (t->length[axis] + gap);
        if (end > next) next = end;
        gap = 0;
    }
}

static number_type type_of(int i) {
    int64_t usual = option("type", F32);
    if (i >= OUT && usual == I8) usual = I32;
    if (i >= OUT && usual >= E4M3) usual = F32;
    return (number_type)option_of("type", numbers[i], usual);
}

/* A matmul's files hold x and out with the channels last, and its y as the filter's transpose. */
static void read_inputs(problem *p) {
    const int channels_last[AXES] = {0, 2, 3, 4, 1};
    const int transposed[AXES] = {1, 0, 2, 3, 4};
    const char *const files[TENSORS] = {"x.npy", p->is_matmul ? "y.npy" : "w.npy", "out.npy", "bias.npy"};
    for (int i = 0; i < TENSORS; i++) {
        bool is_read = i == p->a || i == p->b || (i == BIAS && option("bias", 0));
        if (i == p->result) is_read = real_option("beta", 0) != 0;
        const int *order = i == W ? transposed : channels_last;
        if (is_read) read_values(&p->t[i], files[i], p->is_matmul ? order : axes_in_order);
    }
}

static void make_problem(problem *p) {
    const int roles[][3] = {{X, W, OUT}, {OUT, W, X}, {X, OUT, W}, {OUT, OUT, BIAS}};
    p->direction = (int)option("direction", FORWARD);
    p->a = roles[p->direction][0];
    p->b = roles[p->direction][1];
    p->result = roles[p->direction][2];
    p->axes = option("d", 0) ? 3 : 2;
    p->is_matmul = option("matmul", 0);
    set_lengths(p);
    for (int i = 0; i < TENSORS; i++) {
        p->t[i].type = type_of(i);
        set_strides(&p->t[i], numbers[i]);
        allocate(&p->t[i], numbers[i], option("runs", 0) ? 7 : 1);
    }
    if (option("inputs", 0)) read_inputs(p);
    if (option("scaled", 0)) p->t[BIAS].value[0] = 1;
    if (option("plant", 0) == 1) p->t[p->a].value[p->t[p->a].span / 3] = NAN;
    if (option("plant", 0) == 2) p->t[p->b].value[p->t[p->b].span / 3] = INFINITY;
}

/* The places in each tensor that one term joins: of the output's n-th element, and the filter's tap-th of that channel.
 * False if the tap falls on padding. */
static bool find_term(const problem *p, int64_t n, int64_t tap, int64_t *place) {
    const tensor *t = p->t;
    place[X] = place[W] = 0;
    place[OUT] = place_of(&t[OUT], n, axes_in_order);
    for (int axis = AXES - 1; axis >= FIRST_SPATIAL; axis--) {
        const int i = axis - FIRST_SPATIAL;
        const int64_t along_filter = tap % t[W].length[axis];
        const int64_t position = n % t[OUT].length[axis] * p->stride[i] + along_filter * p->dilation[i] - p->before[i];
        if (position < 0 || position >= t[X].length[axis]) return false;
        place[X] += position * t[X].stride[axis];
        place[W] += along_filter * t[W].stride[axis];
        n /= t[OUT].length[axis];
        tap /= t[W].length[axis];
    }
    const int64_t image = n / t[OUT].length[1];
    const int64_t out_channel = n % t[OUT].length[1];
    const int64_t group = out_channel / (t[OUT].length[1] * t[W].length[1] / t[X].length[1]);
    place[X] += image * t[X].stride[0] + (group * t[W].length[1] + tap) * t[X].stride[1];
    place[W] += out_channel * t[W].stride[0] + tap * t[W].stride[1];
    place[BIAS] = out_channel * t[BIAS].stride[1];
    return true;
}

/* The bias gradient is asked for with c=1 and one tap, so each element of out is one term. */
static double *find_sums(const problem *p) {
    const tensor *t = p->t;
    double *sum = (double *)host_memory(t[p->result].span, sizeof(double));
    for (int64_t n = 0; n < elements_of(&t[OUT]); n++)
        for (int64_t tap = 0; tap < elements_of(&t[W]) / t[W].length[0]; tap++) {
            int64_t place[TENSORS];
            if (!find_term(p, n, tap, place)) continue;
            const double other = p->direction == BIAS_GRADIENT ? 1 : t[p->b].value[place[p->b]];
            sum[place[p->result]] += t[p->a].value[place[p->a]] * other;
        }
    return sum;
}

static double *find_answer(const problem *p) {
    const tensor *result = &p->t[p->result];
    const tensor *bias = &p->t[BIAS];
    const int64_t positions = result->length[2] * result->length[3] * result->length[4];
    double *sum = find_sums(p);
    double *want = copy_of_values(result);
    for (int64_t n = 0; n < elements_of(result); n++) {
        const int64_t place = place_of(result, n, axes_in_order);
        const int64_t channel = n / positions % result->length[1];
        const double added = option("bias", 0) ? real_option("factor", 1) * bias->value[channel * bias->stride[1]] : 0;
        want[place] = finish(sum[place], want[place], added);
        if (option("gelu", 0)) want[place] *= erfc(-want[place] / sqrt(2.0)) / 2;
    }
    free(sum);
    return want;
}

#endif
