/* The only code of the harness that touches a backend. */
#include "protocol.h"
#include <assay/arithmetic.h>
#include <assay/text.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

/* Tries one-element problems until the backend takes one. A wrong answer is a kernel's fault, and leaves the device
 * healthy. */
static bool is_healthy(assay_judge *judge, assay_verdict *verdict) {
    static const assay_dtype dtypes[] = {ASSAY_F32, ASSAY_F16, ASSAY_BF16};
    for (int i = 0; i < 2 * ASSAY_COUNT(dtypes); i++) {
        assay_problem problem;
        const assay_window dense = {.stride = 1, .dilation = 1};
        if (i % 2)
            assay_matmul_problem(
                &(assay_matmul_shape){.dtype = dtypes[i / 2], .x = {2, {1, 1}, false}, .y = {2, {1, 1}, false}},
                &problem, NULL);
        else
            assay_conv_problem(&(assay_conv_shape){.dtype = dtypes[i / 2],
                                                   .batch = 1,
                                                   .groups = 1,
                                                   .in_channels = 1,
                                                   .out_channels = 1,
                                                   .axes = 2,
                                                   .input = {1, 1},
                                                   .filter = {1, 1},
                                                   .window = {dense, dense}},
                               &problem, NULL);
        assay_variant variant;
        assay_error error;
        if (assay_judge_candidate(judge, &problem, 0, &variant, &error) != ASSAY_OK || variant.compiles) continue;
        assay_judge_variant(judge, &problem, &variant, (assay_settings){.checks = ASSAY_CHECK_SIGNS}, verdict);
        if (verdict->outcome != ASSAY_DECLINED) return verdict->outcome != ASSAY_ERROR;
    }
    return true;
}

static bool is_avoided(const char *globs, const char *name) {
    char glob[256];
    for (size_t length; *globs; globs += length + 1) {
        ASSAY_WRITE(glob, "%.*s", (int)(length = strcspn(globs, "\n")), globs);
        if (fnmatch(glob, name, 0) == 0) return true;
    }
    return false;
}

/* Why the choice passes over a variant, or NULL. */
static const char *passed_over(const assay_variant_choice *choice, const assay_variant *variant) {
    if (choice->kind == ASSAY_PREBUILT && variant->compiles)
        return "no prebuilt variant takes it; --variants all also tries those that compile at run time";
    if (choice->kind == ASSAY_GLOB && strcmp(choice->glob, variant->name) != 0 &&
        fnmatch(choice->glob, variant->name, 0) != 0)
        return "no variant that takes it has a name that --variants matches";
    return is_avoided(choice->avoided, variant->name) ? "its variants are avoided" : NULL;
}

static void examine(assay_judge *judge, const assay_job *job, bool only_counts, assay_finding *f) {
    if (only_counts) assay_judge_variant(judge, &job->problem, &f->variant, (assay_settings){0}, &f->verdict);
    else if (job->purpose == ASSAY_TIME) f->seconds = assay_judge_time(judge, &job->problem, &f->variant, &f->verdict);
    else if (job->purpose == ASSAY_JUDGE_AS_PEER)
        assay_judge_as_peer(judge, &job->problem, &f->variant, job->peer, job->settings.seed, &f->verdict);
    else assay_judge_variant(judge, &job->problem, &f->variant, job->settings, &f->verdict);
}

void assay_serve(assay_judge *judge, const assay_job *job, assay_board *board, assay_sender send, void *context) {
    assay_message message = {.kind = ASSAY_DYING};
    assay_finding *f = &message.finding;
    board->probing = job->probes;
    if (job->probes && !is_healthy(judge, &f->verdict)) {
        send(context, &message);
        return;
    }
    board->probing = false;
    char declined[sizeof f->verdict.detail] = "";
    const char *unchosen = NULL;
    board->taken = job->taken;
    for (board->candidate = job->candidate; !job->alone || board->candidate == job->candidate; board->candidate++) {
        assay_error error;
        *f = (assay_finding){.verdict.error = -1};
        ASSAY_WRITE(f->variant.name, "candidate%d", board->candidate);
        board->current = *f;
        const assay_status status = assay_judge_candidate(judge, &job->problem, board->candidate, &f->variant, &error);
        if (status == ASSAY_UNSUPPORTED) {
            if (!declined[0] && !unchosen)
                ASSAY_WRITE(declined, "%s", error.message[0] ? error.message : "the backend gave no reason");
            break;
        }
        if (status == ASSAY_OK) {
            const char *why = passed_over(&job->variants, &f->variant);
            unchosen = why ? why : unchosen;
            if (why) continue;
            assay_declaration_text(&job->problem, f->variant.declaration, f->declaration, sizeof f->declaration);
            board->current = *f;
            const bool only_counts = job->variants.kind == ASSAY_INDEX && board->taken < job->variants.index;
            examine(judge, job, only_counts, f);
            if (f->verdict.outcome == ASSAY_DECLINED && !declined[0]) ASSAY_WRITE(declined, "%s", f->verdict.detail);
            if (f->verdict.outcome == ASSAY_DECLINED) continue;
            board->taken++;
            if (only_counts && !f->verdict.device_lost) continue;
        } else {
            f->verdict = (assay_verdict){.outcome = status == ASSAY_NO_MEMORY ? ASSAY_SKIPPED : ASSAY_ERROR,
                                         .cause = "listing variants fails",
                                         .error = -1};
            ASSAY_WRITE(f->verdict.detail, "%s", error.message);
        }
        message.kind = f->verdict.device_lost ? ASSAY_DYING : ASSAY_FOUND;
        send(context, &message);
        if (f->verdict.device_lost) return;
        if (status != ASSAY_OK || job->variants.kind == ASSAY_FIRST || job->variants.kind == ASSAY_INDEX ||
            (job->variants.kind == ASSAY_GLOB && strcmp(job->variants.glob, f->variant.name) == 0))
            break;
    }
    message = (assay_message){.kind = ASSAY_DONE};
    if (job->variants.kind == ASSAY_INDEX && board->taken > 0)
        ASSAY_WRITE(f->verdict.detail, "only %lld variants take it, and --variants counts from 0",
                    (long long)board->taken);
    else
        ASSAY_WRITE(f->verdict.detail, "%s%s%s", unchosen ? unchosen : "",
                    unchosen && declined[0] ? "; others said: " : "", declined);
    send(context, &message);
}

assay_judge *assay_greet(const assay_backend *backend, const assay_setup *setup, assay_board *board,
                         assay_message *message) {
    /* Large arrays come and go with every check; keeping their pages saves the faults. */
    mallopt(M_MMAP_THRESHOLD, 1 << 25);
    mallopt(M_TRIM_THRESHOLD, 1 << 28);
    assay_judge *judge = NULL;
    assay_error error = {""};
    *message = (assay_message){.kind = ASSAY_READY};
    const assay_status status =
        assay_judge_open(backend, setup, &board->progress, &judge, &message->ready.environment, &error);
    if (status == ASSAY_OK) ASSAY_WRITE(message->ready.name, "%s", backend->name);
    else *message = (assay_message){.kind = ASSAY_REFUSES, .refusal = {status, error}};
    return judge;
}

static void send_to_supervisor(void *context, const assay_message *message) {
    (void)context;
    fflush(NULL);
    if (send(ASSAY_SOCKET_FD, message, sizeof *message, MSG_NOSIGNAL) < 0 || message->kind == ASSAY_DYING) _exit(1);
}

int assay_worker_main(const assay_backend *backend, const char *failure, int argc, char **argv) {
    fcntl(ASSAY_SOCKET_FD, F_SETFD, FD_CLOEXEC);
    assay_board *board = mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED, ASSAY_BOARD_FD, 0);
    close(ASSAY_BOARD_FD);
    assay_option *options = calloc((size_t)argc + 1, sizeof *options);
    assay_judge *judge = NULL;
    assay_message message = {.kind = ASSAY_REFUSES, .refusal.status = ASSAY_FAILED};
    assay_say(&message.refusal.error, "%s", failure ? failure : "a worker is started by `assay run`");
    for (int i = 0; options && 2 * i + 2 < argc; i++) options[i] = (assay_option){argv[2 * i + 1], argv[2 * i + 2]};
    if (backend && options && argc > 0 && board != MAP_FAILED)
        judge = assay_greet(backend, &(assay_setup){options, (argc - 1) / 2, (int)strtol(argv[0], NULL, 10)}, board,
                            &message);
    send_to_supervisor(NULL, &message);
    for (assay_job job; judge && recv(ASSAY_SOCKET_FD, &job, sizeof job, 0) == sizeof job;)
        assay_serve(judge, &job, board, send_to_supervisor, NULL);
    if (judge) assay_judge_close(judge);
    free(options);
    return !judge;
}
