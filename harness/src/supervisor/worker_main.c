#include "worker_main.h"
#include "serve.h"
#include "signals.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

static void announce_signal(int number, siginfo_t *info, void *context) {
    (void)context;
    const bool was_sent = info->si_code <= 0;
    const assay_fatal_signal fatal = {number, .is_from_outside = was_sent && info->si_pid != getpid()};
    /* The worker leads its process group. A child that it forked has this handler too, and stays silent. */
    if (getpid() == getpgrp()) send(ASSAY_SOCKET_FD, &fatal, sizeof fatal, MSG_NOSIGNAL);
    signal(number, SIG_DFL);
    raise(number);
}

/* A process that holds a GPU is slow to end, so the supervisor is told of a fatal signal at once. */
static void announce_fatal_signals(void) {
    const struct sigaction action = {.sa_sigaction = announce_signal, .sa_flags = SA_SIGINFO};
    for (int number = 1; number < NSIG; number++) {
        if (!assay_is_fault_signal(number)) continue;
        struct sigaction old;
        sigaction(number, NULL, &old);
        /* The handler of a sanitizer, or of the backend, stays. */
        if (old.sa_handler == SIG_DFL) sigaction(number, &action, NULL);
    }
}

static void send_to_supervisor(void *context, const assay_message *message) {
    (void)context;
    fflush(NULL);
    const bool is_sent = send(ASSAY_SOCKET_FD, message, sizeof *message, MSG_NOSIGNAL) >= 0;
    if (!is_sent || message->kind == ASSAY_DYING) _exit(1);
}

static int refuse_to_start(const char *reason) {
    assay_message message = {.kind = ASSAY_REFUSES, .refusal.status = ASSAY_FAILED};
    assay_say(&message.refusal.error, "%s", reason);
    send_to_supervisor(NULL, &message);
    return 1;
}

static int serve_requests(const assay_backend *backend, const assay_setup *setup, assay_worker_status *status) {
    assay_server server = {.status = status, .send = send_to_supervisor};
    assay_server_open(&server, backend, setup);
    if (!server.judge) return 1;
    assay_request request;
    for (;;) {
        const ssize_t bytes = TEMP_FAILURE_RETRY(recv(ASSAY_SOCKET_FD, &request, sizeof request, 0));
        if (bytes != sizeof request) break;
        assay_serve(&server, &request);
    }
    assay_judge_close(server.judge);
    return 0;
}

int assay_worker_main(const assay_backend *backend, const char *failure, int argc, char **argv) {
    fcntl(ASSAY_SOCKET_FD, F_SETFD, FD_CLOEXEC);
    fcntl(ASSAY_TURNS_FD, F_SETFD, FD_CLOEXEC);
    assay_worker_status *status = mmap(NULL, sizeof *status, PROT_READ | PROT_WRITE, MAP_SHARED, ASSAY_STATUS_FD, 0);
    close(ASSAY_STATUS_FD);
    if (!backend) return refuse_to_start(failure);
    if (argc < 1 || status == MAP_FAILED) return refuse_to_start("a worker is started by `assay run`");
    announce_fatal_signals();

    const int option_count = (argc - 1) / 2;
    assay_option *options = calloc((size_t)option_count + 1, sizeof *options);
    if (!options) return refuse_to_start("out of memory");
    for (int i = 0; i < option_count; i++) options[i] = (assay_option){argv[2 * i + 1], argv[2 * i + 2]};
    const assay_setup setup = {options, option_count, .worker = (int)strtol(argv[0], NULL, 10)};
    const int code = serve_requests(backend, &setup, status);
    free(options);
    return code;
}

int assay_plugin_worker_main(const char *path, int argc, char **argv) {
    const pid_t worker = getpid();
    const assay_backend *backend;
    assay_error error;
    const assay_status status = assay_backend_load(path, &backend, &error);
    if (getpid() != worker) _exit(0); /* A constructor of the plugin forked, and this is its child. */
    if (status != ASSAY_OK) return assay_worker_main(NULL, error.message, argc, argv);
    return assay_worker_main(backend, NULL, argc, argv);
}
