/* The programs that go into a fault's folder. None of them needs Assay. */
#include "confirm.h"
#include "fault.h"
#include <assay/arithmetic.h>
#include <assay/text.h>

#define EMBED(symbol, file) symbol ":\n.incbin \"" ASSAY_SOURCE "/" file "\"\n.byte 0\n"

// clang-format off
__asm__(".pushsection .rodata\n"
        EMBED("assay_mismatch_py", "harness/src/repro/programs/mismatch.py")
        EMBED("assay_pytorch_py", "harness/src/repro/programs/pytorch.py")
        EMBED("assay_confirm_h", "gpu/confirm/confirm.h")
        EMBED("assay_convolution_h", "gpu/confirm/convolution.h")
        EMBED("assay_cudnn_cu", "gpu/confirm/cudnn.cu")
        EMBED("assay_cublaslt_cu", "gpu/confirm/cublaslt.cu")
        ".popsection");
// clang-format on
__attribute__((visibility("hidden"))) extern const char assay_mismatch_py[], assay_pytorch_py[], assay_confirm_h[],
    assay_convolution_h[], assay_cudnn_cu[], assay_cublaslt_cu[];

typedef struct {
    const char *backend, *library, *source;
    assay_status (*fill_in)(const assay_problem *problem, const char *variant, assay_confirm_words *words,
                            assay_error *error);
} cuda_program;

static const cuda_program cuda_programs[] = {
    {"cudnn", "cudnn", assay_cudnn_cu, assay_cudnn_words},
    {"cublaslt", "cublasLt", assay_cublaslt_cu, assay_cublaslt_words},
};

static void put_text(const void *text, FILE *to) { fputs(text, to); }

static assay_status write_file(const assay_fault *f, const char *name, const char *text, assay_error *error) {
    return assay_replace_file(f->folder.text, name, put_text, text, error);
}

static double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

/* The kept execution may have had an alpha and a beta of its check's choosing. */
static assay_status fill_in(const assay_fault *f, const cuda_program *program, assay_confirm_words *words,
                            assay_error *limit) {
    static const char *const bounds[] = {"absolute", "relative", "grain"};
    assay_problem problem = assay_case_problem(f->c);
    if (!f->kept) return program->fill_in(&problem, f->smallest->variant, words, limit);
    problem.alpha = number_at(f->kept, "alpha");
    problem.beta = number_at(f->kept, "beta");
    ASSAY_TRY(program->fill_in(&problem, f->smallest->variant, words, limit));
    assay_add_word(words, "inputs", "", 1, 0);
    for (int i = 0; i < ASSAY_COUNT(bounds); i++)
        assay_add_real_word(words, bounds[i], number_at(json_object_get(f->kept, "tolerance"), bounds[i]), 0);
    return ASSAY_OK;
}

static assay_status write_cuda(assay_fault *f, const cuda_program *program, assay_confirm_words *words,
                               assay_error *error) {
    const bool strays = strcmp(f->smallest->status, "memory") == 0;
    const bool is_cudnn = program->source == assay_cudnn_cu;
    if (is_cudnn && strcmp(f->smallest->status, "unstable") == 0) assay_add_word(words, "runs", "", 50, 0);
    char script[2048];
    ASSAY_WRITE(script,
                "#!/bin/sh\n"
                "# The first lines of repro.cu and its headers say what the arguments mean.\n"
                "set -e\n"
                "cd \"$(dirname \"$0\")\"\n"
                "[ -x repro ] || nvcc repro.cu -l%s -o repro\n"
                "%s./repro %s\n",
                program->library, strays ? "compute-sanitizer --error-exitcode 1 " : "", words->text);
    ASSAY_TRY(write_file(f, "confirm.h", assay_confirm_h, error));
    if (is_cudnn) ASSAY_TRY(write_file(f, "convolution.h", assay_convolution_h, error));
    ASSAY_TRY(write_file(f, "repro.cu", program->source, error));
    f->command = "sh repro.sh";
    f->purpose = "It builds `repro.cu` with nvcc, makes the one call, and compares the result with plain loops.";
    return write_file(f, "repro.sh", script, error);
}

static void dump_problem(const void *problem, FILE *to) { json_dumpf(problem, to, JSON_INDENT(1)); }

static assay_status write_pytorch(assay_fault *f, assay_error *error) {
    const char *device = json_string_value(json_object_get(json_object_get(f->run, "options"), "device"));
    json_object_set_new(f->kept, "device", device ? json_string(device) : json_null());
    ASSAY_TRY(assay_replace_file(f->folder.text, "problem.json", dump_problem, f->kept, error));
    ASSAY_TRY(write_file(f, "mismatch.py", assay_mismatch_py, error));
    f->command = "python repro.py";
    f->purpose = "It makes the one call with PyTorch, and compares the result with the answer.";
    return write_file(f, "repro.py", assay_pytorch_py, error);
}

assay_status assay_write_program(assay_fault *f, assay_error *error) {
    const char *backend = assay_json_at(f->run, "backend");
    for (int i = 0; i < ASSAY_COUNT(cuda_programs) && f->c; i++) {
        assay_confirm_words words;
        if (strcmp(backend, cuda_programs[i].backend) != 0) continue;
        if (fill_in(f, &cuda_programs[i], &words, &f->limit) == ASSAY_OK)
            return write_cuda(f, &cuda_programs[i], &words, error);
    }
    if (f->kept && strcmp(backend, "torch") == 0) return write_pytorch(f, error);
    if (number_at(f->kept, "wrong") == 0) return ASSAY_OK;
    f->command = "python repro.py";
    f->purpose = "It works the answer out with NumPy, and compares the stored result with it.";
    return write_file(f, "repro.py", assay_mismatch_py, error);
}
