/* What cudnn.cu and cublaslt.cu share: KEY=VALUE arguments, tensors on the device, and the comparison. Both take:
 *
 *   most=N                the data is integers of magnitude 1 to N (default 3)
 *   inputs=1              the data is read from the .npy files that `assay repro` writes
 *   poison=0              the result and the workspace do not start as NaN
 *   offset0=N, ...        tensor 0, 1, 2 or 3 starts N elements past an aligned address
 *   guard=N               N bytes follow each tensor, and those after the result must not change
 *   absolute=, relative=  a result may be the rounding of any value within absolute + relative * |answer|,
 *   grain=                but less room than this is none
 *   thousandths=N         a result may also be off by less than N / 1000
 *
 * They exit with 0 if the result is right, 1 if it is wrong, and 2 if a call fails.
 */
#ifndef CONFIRM_H
#define CONFIRM_H

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_runtime_api.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUST(call) must(call, #call)

static void must(int status, const char *call) {
    if (status == 0) return;
    printf("%s: status %d\n", call, status);
    exit(2);
}

/* Zeroed. A crash for want of memory would look like one of the library's. */
static void *host_memory(int64_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    MUST(memory == NULL);
    return memory;
}

static char **arguments;

/* The value of the argument whose key is `key` followed by `suffix`; NULL if there is none. */
static const char *text_of(const char *key, const char *suffix) {
    char start[32];
    const int length = snprintf(start, sizeof start, "%s%s=", key, suffix);
    for (char **argument = arguments; *argument; argument++)
        if (strncmp(*argument, start, length) == 0) return *argument + length;
    return NULL;
}

static int64_t option_of(const char *key, const char *suffix, int64_t usual) {
    return text_of(key, suffix) ? atoll(text_of(key, suffix)) : usual;
}

static int64_t option(const char *key, int64_t usual) { return option_of(key, "", usual); }

static double real_option(const char *key, double usual) { return text_of(key, "") ? atof(text_of(key, "")) : usual; }

typedef enum { F32, F16, BF16, F64, I8, I32, E4M3, E5M2 } number_type;

static int size_of(number_type type) {
    const int sizes[] = {4, 2, 2, 8, 1, 4, 1, 1};
    return sizes[type];
}

static void store(number_type type, void *data, int64_t i, double value) {
    switch (type) {
    case F32: ((float *)data)[i] = (float)value; break;
    case F16: ((__half *)data)[i] = __double2half(value); break;
    case BF16: ((__nv_bfloat16 *)data)[i] = __double2bfloat16(value); break;
    case F64: ((double *)data)[i] = value; break;
    case I8: ((int8_t *)data)[i] = (int8_t)fmin(fmax(rint(value), INT8_MIN), INT8_MAX); break;
    case I32: ((int32_t *)data)[i] = (int32_t)fmin(fmax(rint(value), INT32_MIN), INT32_MAX); break;
    case E4M3: ((__nv_fp8_e4m3 *)data)[i] = __nv_fp8_e4m3(value); break;
    case E5M2: ((__nv_fp8_e5m2 *)data)[i] = __nv_fp8_e5m2(value); break;
    }
}

static double load(number_type type, const void *data, int64_t i) {
    switch (type) {
    case F32: return ((const float *)data)[i];
    case F16: return __half2float(((const __half *)data)[i]);
    case BF16: return __bfloat162float(((const __nv_bfloat16 *)data)[i]);
    case F64: return ((const double *)data)[i];
    case I8: return ((const int8_t *)data)[i];
    case I32: return ((const int32_t *)data)[i];
    case E4M3: return (float)((const __nv_fp8_e4m3 *)data)[i];
    case E5M2: break;
    }
    return (float)((const __nv_fp8_e5m2 *)data)[i];
}

static double rounded(number_type type, double value) {
    void *room = malloc(sizeof(double));
    store(type, room, 0, value);
    value = load(type, room, 0);
    free(room);
    return value;
}

enum { AXES = 5, GUARD_BYTE = 0xa5 };

/* `value` has a number for each place from the first element to the last, gaps included. */
typedef struct {
    int64_t length[AXES], stride[AXES];
    number_type type;
    int64_t span, offset;
    double *value;
    char *device;
} tensor;

static const int axes_in_order[AXES] = {0, 1, 2, 3, 4};

static int64_t elements_of(const tensor *t) {
    int64_t count = 1;
    for (int axis = 0; axis < AXES; axis++) count *= t->length[axis];
    return count;
}

/* The place of the n-th element, where `order` lists the axes from the one that counts slowest. */
static int64_t place_of(const tensor *t, int64_t n, const int *order) {
    int64_t place = 0;
    for (int i = AXES - 1; i >= 0; i--) {
        place += n % t->length[order[i]] * t->stride[order[i]];
        n /= t->length[order[i]];
    }
    return place;
}

/* The places that are drawn, copied and compared: every one in the span, or only the elements of a vast tensor. */
static bool is_vast(const tensor *t) { return t->span - elements_of(t) > 1 << 26; }
static int64_t places_of(const tensor *t) { return is_vast(t) ? elements_of(t) : t->span; }
static int64_t nth_place(const tensor *t, int64_t n) { return is_vast(t) ? place_of(t, n, axes_in_order) : n; }

/* Allocates exactly the tensor's bytes, so that compute-sanitizer sees a stray access, and draws its values. */
static void allocate(tensor *t, const char *number, double divisor) {
    t->span = elements_of(t) == 0 ? 0 : place_of(t, elements_of(t) - 1, axes_in_order) + 1;
    t->value = (double *)host_memory(t->span, sizeof(double));
    const int64_t most = option("most", 3);
    for (int64_t n = 0; n < places_of(t); n++) {
        const int64_t magnitude = 1 + rand() % most;
        t->value[nth_place(t, n)] = rounded(t->type, (double)(rand() % 2 ? magnitude : -magnitude) / divisor);
    }
    t->offset = option_of("offset", number, 0);
    const int64_t bytes = (t->offset + t->span) * size_of(t->type);
    const int64_t guard = option("guard", 0);
    MUST(cudaMalloc((void **)&t->device, bytes + guard > 0 ? bytes + guard : 1)); /* no bytes would give NULL */
    MUST(cudaMemset(t->device + bytes, GUARD_BYTE, guard));
    t->device += t->offset * size_of(t->type);
}

[[noreturn]] static void refuse_file(const char *name) {
    printf("%s is missing, or does not fit the arguments\n", name);
    exit(2);
}

/* Reads a .npy file of version 1, whose elements count through the axes in `order`. */
static void read_values(tensor *t, const char *name, const int *order) {
    const struct {
        const char *descr;
        number_type type;
    } kinds[] = {{"'<f2'", F16}, {"'<f4'", F32}, {"'<f8'", F64}, {"'|i1'", I8}, {"'<i4'", I32}};
    FILE *file = fopen(name, "rb");
    unsigned char start[10];
    char header[1 << 16] = "";
    if (!file || fread(start, sizeof start, 1, file) != 1 || fread(header, start[8] | start[9] << 8, 1, file) != 1)
        refuse_file(name);
    size_t kind = 0;
    while (!strstr(header, kinds[kind].descr))
        if (++kind == sizeof kinds / sizeof *kinds) refuse_file(name);

    const size_t count = elements_of(t);
    void *data = host_memory(count, size_of(kinds[kind].type));
    if (fread(data, size_of(kinds[kind].type), count, file) != count || fgetc(file) != EOF) refuse_file(name);
    for (size_t n = 0; n < count; n++) t->value[place_of(t, n, order)] = load(kinds[kind].type, data, n);
    free(data);
    fclose(file);
}

static void copy_places(const tensor *t, char *to, const char *from) {
    const int64_t size = size_of(t->type);
    if (!is_vast(t)) {
        MUST(cudaMemcpy(to, from, t->span * size, cudaMemcpyDefault));
        return;
    }
    for (int64_t n = 0; n < places_of(t); n++)
        MUST(cudaMemcpy(to + nth_place(t, n) * size, from + nth_place(t, n) * size, size, cudaMemcpyDefault));
}

static void upload(const tensor *t) {
    char *host = (char *)host_memory(t->span, size_of(t->type));
    for (int64_t n = 0; n < places_of(t); n++) store(t->type, host, nth_place(t, n), t->value[nth_place(t, n)]);
    copy_places(t, t->device, host);
    free(host);
}

static void download(tensor *t) {
    char *host = (char *)host_memory(t->span, size_of(t->type));
    copy_places(t, host, t->device);
    for (int64_t n = 0; n < places_of(t); n++) t->value[nth_place(t, n)] = load(t->type, host, nth_place(t, n));
    free(host);
}

static double *copy_of_values(const tensor *t) {
    double *copy = (double *)host_memory(t->span, sizeof(double));
    for (int64_t n = 0; n < places_of(t); n++) copy[nth_place(t, n)] = t->value[nth_place(t, n)];
    return copy;
}

/* alpha * sum + beta * old + bias, and then the ReLU. A beta of 0 does not read the old result. */
static double finish(double sum, double old, double bias) {
    const double beta = real_option("beta", 0);
    const double value = real_option("alpha", 1) * sum + (beta == 0 ? 0 : beta * old) + bias;
    return option("relu", 0) && value < 0 ? 0 : value;
}

static void poison(tensor *result) {
    if (real_option("beta", 0) != 0 || !option("poison", 1)) return;
    for (int64_t n = 0; n < elements_of(result); n++) result->value[place_of(result, n, axes_in_order)] = NAN;
}

static void *make_workspace(size_t bytes) {
    void *workspace = NULL;
    MUST(cudaMalloc(&workspace, bytes));
    MUST(cudaMemset(workspace, option("poison", 1) ? 0xff : 0, bytes));
    return workspace;
}

/* With `may_spread`, an input is not finite, and any result may then be so too. */
static bool is_right(number_type type, double got, double want, bool may_spread) {
    if (isnan(want)) return isnan(got);
    if (may_spread && !isfinite(got)) return true;
    double room = real_option("absolute", 0) + real_option("relative", 0) * fabs(want);
    if (isinf(want) || room < real_option("grain", 0)) room = 0;
    if (rounded(type, want - room) <= got && got <= rounded(type, want + room)) return true;
    return fabs(got - rounded(type, want)) * 1000 < (double)option("thousandths", 0);
}

/* Returns whether a byte of the guard has changed. */
static bool check_guard(const tensor *t) {
    int64_t reach = option("guard", 0);
    unsigned char *guard = (unsigned char *)host_memory(reach, 1);
    MUST(cudaMemcpy(guard, t->device + t->span * size_of(t->type), reach, cudaMemcpyDeviceToHost));
    while (reach > 0 && guard[reach - 1] == GUARD_BYTE) reach--;
    if (reach > 0) printf("wrote up to %lld bytes past the result; ", (long long)reach);
    free(guard);
    return reach > 0;
}

/* `want` has the answers, and in the gaps what those held before the run. Returns the exit code. */
static int compare(const tensor *result, const double *want, bool may_spread, const char *library, size_t version) {
    bool *is_element = (bool *)host_memory(result->span, sizeof(bool));
    for (int64_t n = 0; n < elements_of(result); n++) is_element[place_of(result, n, axes_in_order)] = true;
    const bool overruns = check_guard(result);
    long long wrong = 0;
    long long strays = 0;
    for (int64_t n = 0; n < places_of(result); n++) {
        const int64_t i = nth_place(result, n);
        const double got = result->value[i];
        if (is_element[i] ? is_right(result->type, got, want[i], may_spread) : got == want[i]) continue;
        if (wrong + strays < 3)
            printf("[%lld] got %.9g, want %.9g; ", (long long)i, got, rounded(result->type, want[i]));
        if (is_element[i]) wrong++;
        else strays++;
    }
    printf("%s %zu: %lld of %lld wrong, %lld written into gaps\n", library, version, wrong,
           (long long)elements_of(result), strays);
    free(is_element);
    return wrong > 0 || strays > 0 || overruns;
}

static bool is_finite(const tensor *t) {
    for (int64_t n = 0; n < places_of(t); n++)
        if (!isfinite(t->value[nth_place(t, n)])) return false;
    return true;
}

#endif
