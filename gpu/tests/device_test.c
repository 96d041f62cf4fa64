/* The CUDA backends, on a real device. */
#include "shell.h"
#include "testkit.h"
#include <assay/judge.h>
#include <assay/random.h>
#include <unistd.h>

#define NEEDS(backend)                                                                                                 \
    if (access(ASSAY_BUILD "/lib/assay/" backend ".so", F_OK) != 0) SKIP("this build has no " backend " backend");     \
    if (access("/dev/nvidiactl", F_OK) != 0) SKIP("there is no NVIDIA GPU");                                           \
    assay_enter_scratch(__func__)

static void expect_conforms(const char *arguments) {
    const assay_shell_result result = assay_shell("assay run %s", arguments);
    EXPECT_THAT(result.code == 0, "%s", result.output);
}

TEST(gpu, copies_and_compares_every_byte_at_any_alignment) {
    NEEDS("cuda_memory");
    enum { HALF = 1 << 23 };
    static unsigned char want[2 * HALF], got[2 * HALF];
    const assay_backend *device;
    void *context, *base;
    EXPECT_EQ(assay_backend_load(ASSAY_BUILD "/lib/assay/cuda_memory.so", &device, NULL), ASSAY_OK);
    const assay_memory *m = device->memory;
    EXPECT(!device->open(&(assay_setup){0}, &context, &(assay_environment){0}, NULL) &&
           !m->allocate(context, sizeof want, &base, NULL) &&
           !m->map(context, (assay_buffer){base, 0}, sizeof want, NULL));
    assay_random random = {0};
    for (size_t i = 0; i < sizeof want; i++) want[i] = (unsigned char)assay_draw(&random);
    EXPECT_EQ(m->write(context, (assay_buffer){base, 0}, want, sizeof want, NULL), ASSAY_OK);
    for (int round = 0; round < 300; round++) {
        const int64_t to = assay_between(&random, 0, 40),
                      from = HALF + (round % 2 ? to : assay_between(&random, 0, 40)),
                      bytes = assay_between(&random, 1, round % 5 ? 70 : HALF - 41),
                      places[] = {0, bytes - 1, assay_between(&random, 0, bytes - 1)}, changed = places[round % 3];
        const assay_pair pairs[] = {{{base, to}, {base, from}, bytes}, {{base, to}, {base, from}, changed}};
        bool before = false, after[2] = {true, true};
        memcpy(want + to, want + from, (size_t)bytes);
        want[to + changed] ^= (unsigned char)(1 << round % 8);
        EXPECT(!m->copy(context, pairs, 1, NULL) && !m->compare(context, pairs, 1, &before, NULL) &&
               !m->fill(context, (assay_buffer){base, to + changed}, want[to + changed], 1, NULL) &&
               !m->compare(context, pairs, changed ? 2 : 1, after, NULL) &&
               !m->read(context, (assay_buffer){base, 0}, got, to + bytes + 64, NULL));
        EXPECT_THAT(before && !after[0] && after[1] && memcmp(got, want, (size_t)(to + bytes + 64)) == 0, "round %d",
                    round);
    }
    device->close(context);
}

TEST(gpu, slow_passes_the_smoke_tier) {
    NEEDS("slow");
    expect_conforms("$SOURCE/cases --tag smoke --backend slow");
}

TEST(gpu, slow_reaches_rows_past_32_bits) {
    NEEDS("slow");
    expect_conforms("$SOURCE/cases/matmul/huge.yaml --filter '*/far-*' --backend slow");
}

TEST(gpu, cudnn_takes_groups_outermost) {
    NEEDS("cudnn");
    expect_conforms("--backend cudnn --variants first --checks signs --case '{direction: [forward, backward_data, "
                    "backward_weight], groups: 2, in_channels: 16, out_channels: 16, input: [8, 8], filter: 1, "
                    "layout: GNHWC-GKYXC-GNHWK}'");
}

TEST(gpu, cublaslt_passes_an_even_split) {
    NEEDS("cublaslt");
    expect_conforms("--backend cublaslt --case '{op: matmul, dtype: bf16, out_dtype: f32, x: [128, 1024], "
                    "y: [128, 1024], transpose_y: true}'");
}

TEST(gpu, cublas_may_round_a_group_before_beta) {
    NEEDS("cublaslt");
    expect_conforms("--backend cublaslt --case '{op: matmul, direction: backward_y, dtype: bf16, x: [300, 72], "
                    "y: [3, 72, 136], group_rows: [145, 3, 150], beta: 1}'");
}

TEST(gpu, dispatch_evens_out_unequal_padding) {
    NEEDS("dispatch");
    expect_conforms("--backend dispatch --case '{direction: backward_weight, batch: 2, in_channels: 8, "
                    "out_channels: 8, input: [8, 8], filter: 3, stride: 2, padding: same}'");
}

TEST(gpu, dispatch_falls_back_without_cudnn) {
    NEEDS("dispatch");
    expect_conforms("$SOURCE/cases/conv/dilated.yaml --backend dispatch --option cudnn=off");
}

TEST(gpu, dispatch_conforms_under_each_way_of_choosing) {
    NEEDS("dispatch");
    static const char *const options[] = {"search=exhaustive", "deterministic=on", "workspace_mb=0"};
    for (int i = 0; i < 3; i++) {
        const assay_shell_result result = assay_shell(
            "assay run --backend dispatch --option %s --checks signs,repeat,pages --case '{direction: [forward, "
            "backward_data, backward_weight], batch: 2, in_channels: 8, out_channels: 8, input: [8, 8], filter: 3}'",
            options[i]);
        EXPECT_THAT(result.code == 0, "%s: %s", options[i], result.output);
    }
}
