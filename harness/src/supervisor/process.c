#include "process.h"
#include "../paths.h"
#include "signals.h"
#include <assay/arithmetic.h>
#include <assay/clock.h>
#include <assay/text.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

bool assay_is_python(const char *path) { return strlen(path) > 3 && strcasecmp(path + strlen(path) - 3, ".py") == 0; }

static void place_descriptors(int socket, int status_file, int turns_file) {
    /* One may already have another's number, so all move out of the way first. */
    socket = fcntl(socket, F_DUPFD_CLOEXEC, ASSAY_FIRST_FREE_FD);
    status_file = fcntl(status_file, F_DUPFD_CLOEXEC, ASSAY_FIRST_FREE_FD);
    turns_file = fcntl(turns_file, F_DUPFD_CLOEXEC, ASSAY_FIRST_FREE_FD);
    dup2(socket, ASSAY_SOCKET_FD);
    dup2(status_file, ASSAY_STATUS_FD);
    dup2(turns_file, ASSAY_TURNS_FD);
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

/* Gives each of several workers an equal share of the cores, unless the user has chosen a number of threads. */
static void share_cores(int workers) {
    if (workers == 1) return;
    cpu_set_t cpus;
    const int cores = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
    char threads[16];
    ASSAY_WRITE(threads, "%d", (int)assay_max(1, cores / workers));
    setenv("OMP_NUM_THREADS", threads, 0);
}

static _Noreturn void execute_worker(const assay_pool_setup *setup, int number) {
    const bool is_python = assay_is_python(setup->path);
    const assay_path program = assay_installed(is_python ? "lib/assay/python/assay_worker.py" : "bin/assay");
    char numeral[16];
    ASSAY_WRITE(numeral, "%d", number);
    const char **argv = calloc(2 * (size_t)setup->option_count + 5, sizeof *argv);
    if (!argv) _exit(1);
    argv[0] = is_python ? "python3" : program.text;
    argv[1] = is_python ? program.text : "worker";
    argv[2] = setup->path;
    argv[3] = numeral;
    for (int i = 0; i < setup->option_count; i++) {
        argv[4 + 2 * i] = setup->options[i].key;
        argv[5 + 2 * i] = setup->options[i].value;
    }
    execvp(argv[0], (char *const *)argv);

    assay_message refusal = {.kind = ASSAY_REFUSES, .refusal.status = ASSAY_FAILED};
    assay_say(&refusal.refusal.error, "cannot run %s: %s", is_python ? "python3" : "bin/assay of this installation",
              strerror(errno));
    send(ASSAY_SOCKET_FD, &refusal, sizeof refusal, MSG_NOSIGNAL);
    _exit(1);
}

/* Returns false with errno set. */
static bool fork_worker(assay_process *process, const assay_pool_setup *setup, int number, int status_file) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) return false;
    const pid_t supervisor = getpid();
    const pid_t pid = fork();
    if (pid == 0) {
        /* The worker dies with the supervisor, however that ends. */
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != supervisor) _exit(1);
        setpgid(0, 0);
        /* Crashes are routine here, so they leave no core file. --in-process is for debugging one. */
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        place_descriptors(ends[1], status_file, setup->turns_file);
        share_cores(setup->workers);
        /* A case is many tiny jobs, and on busy cores a spinning thread takes the core that it waits for. */
        setenv("OMP_WAIT_POLICY", "passive", 0);
        execute_worker(setup, number);
    }
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return false;
    }
    *process =
        (assay_process){.pid = pid, .socket = ends[0], .status = process->status, .started = assay_nanoseconds()};
    return true;
}

/* Returns false with errno set. */
static bool map_status(assay_process *process, int status_file) {
    if (ftruncate(status_file, sizeof *process->status) != 0) return false;
    void *mapped = mmap(NULL, sizeof *process->status, PROT_READ | PROT_WRITE, MAP_SHARED, status_file, 0);
    if (mapped == MAP_FAILED) return false;
    process->status = mapped;
    return true;
}

assay_status assay_process_start(assay_process *process, const assay_pool_setup *setup, int number,
                                 assay_error *error) {
    assay_process_free(process);
    const int status_file = memfd_create("assay-worker-status", MFD_CLOEXEC);
    const bool has_started =
        status_file >= 0 && map_status(process, status_file) && fork_worker(process, setup, number, status_file);
    if (!has_started) assay_say(error, "cannot start a worker: %s", strerror(errno));
    if (status_file >= 0) close(status_file);
    return has_started ? ASSAY_OK : ASSAY_FAILED;
}

void assay_process_send(const assay_process *process, const assay_request *request) {
    send(process->socket, request, sizeof *request, MSG_NOSIGNAL);
}

bool assay_process_receive(assay_process *process, assay_message *message) {
    ssize_t bytes = recv(process->socket, message, sizeof *message, MSG_DONTWAIT);
    /* A worker that ends with a request unread resets the socket. Its last message follows the error. */
    if (bytes < 0 && errno == ECONNRESET) bytes = recv(process->socket, message, sizeof *message, MSG_DONTWAIT);
    if (bytes == sizeof process->announced) memcpy(&process->announced, message, sizeof process->announced);
    return bytes == sizeof *message;
}

bool assay_process_has_ended(const assay_process *process) {
    if (process->announced.number) return true;
    siginfo_t ended = {0};
    return waitid(P_PID, (id_t)process->pid, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0;
}

int assay_process_suspending_signal(const assay_process *process) {
    siginfo_t stopped = {0};
    waitid(P_PID, (id_t)process->pid, &stopped, WSTOPPED | WNOHANG | WNOWAIT);
    return stopped.si_pid != 0 ? stopped.si_status : 0;
}

pid_t assay_process_kill(assay_process *process) {
    const pid_t pid = process->pid;
    kill(-pid, SIGKILL);
    kill(pid, SIGKILL);
    close(process->socket);
    process->pid = 0;
    return pid;
}

assay_ending assay_process_stop(assay_process *process, double patience) {
    if (process->pid == 0) return (assay_ending){0};
    shutdown(process->socket, SHUT_RDWR);
    const int64_t start = assay_nanoseconds();
    while (!assay_process_has_ended(process) && assay_seconds_since(start) < patience) usleep(200);
    const bool has_ended = assay_process_has_ended(process);
    int status = 0;
    waitpid(assay_process_kill(process), &status, 0);
    if (!WIFSIGNALED(status)) return (assay_ending){.code = WEXITSTATUS(status)};
    const int signal = WTERMSIG(status);
    return (assay_ending){.signal = signal, .is_from_outside = has_ended && !assay_is_fault_signal(signal)};
}

void assay_process_free(assay_process *process) {
    assay_process_stop(process, 0);
    if (process->status) munmap(process->status, sizeof *process->status);
    process->status = NULL;
}
