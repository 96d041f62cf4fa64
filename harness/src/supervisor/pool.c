#include "pool.h"
#include "serve.h"
#include "sharing.h"
#include "signals.h"
#include <assay/arithmetic.h>
#include <assay/clock.h>
#include <assay/text.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum { POLL_MS = 50, SPARE_POLL_MS = 2, SUSPENDED_SECONDS = 1 };

/* With --in-process, the one worker has no process, and its messages come as calls. */
typedef struct {
    assay_server server;
    assay_worker_status worker_status;
    assay_status status; /* of the first message that went wrong */
    assay_error error;
    bool is_device_lost;
} local_server;

struct assay_pool {
    assay_pool_setup setup;
    assay_health_history history;
    assay_call_history calls;
    local_server local;
    int64_t woke; /* when the supervisor last came back from being suspended */
    bool has_unlike_devices;
    assay_environment environment; /* of all its workers */
    assay_spares *spares;          /* for each of the setup's workers */
    assay_crew crew;               /* those, and then any that have come to share the first one's device */
    assay_worker worker[];
};

/* "" if the worker's backend gave no such fact. */
static const char *fact_of(const assay_worker *worker, const char *key) {
    const assay_environment *environment = &worker->identity.environment;
    for (int i = 0; i < environment->count; i++)
        if (strcmp(environment->fact[i].key, key) == 0) return environment->fact[i].value;
    return "";
}

static bool is_first_with_its_value(const assay_pool *pool, const assay_worker *worker, const char *key) {
    for (const assay_worker *earlier = pool->worker; earlier < worker; earlier++)
        if (strcmp(fact_of(earlier, key), fact_of(worker, key)) == 0) return false;
    return true;
}

/* Where the devices differ, each fact lists every value that it has. */
static void describe_workers(assay_pool *pool) {
    const assay_worker *const end = pool->worker + pool->setup.workers;
    assay_environment *all = &pool->environment;
    *all = pool->worker[0].identity.environment;
    for (const assay_worker *worker = pool->worker + 1; worker < end; worker++)
        if (is_first_with_its_value(pool, worker, "device")) pool->has_unlike_devices = true;
    if (!pool->has_unlike_devices) return;
    for (int i = 0; i < all->count; i++)
        for (const assay_worker *worker = pool->worker + 1; worker < end; worker++)
            if (is_first_with_its_value(pool, worker, all->fact[i].key))
                ASSAY_APPEND(all->fact[i].value, " + %s", fact_of(worker, all->fact[i].key));
}

/* Waits a moment for something to happen to the workers, and deals with it. */
static assay_status attend_workers(assay_pool *pool, assay_error *error) {
    const int count = pool->crew.count;
    struct pollfd waits[ASSAY_MAX_WORKERS];
    int milliseconds = POLL_MS;
    for (int i = 0; i < count; i++) {
        const assay_worker *worker = &pool->worker[i];
        const bool is_absent = worker->state == ASSAY_WORKER_ABSENT;
        waits[i] = (struct pollfd){.fd = is_absent ? -1 : worker->process.socket, .events = POLLIN};
        if (is_absent && worker->task.state != ASSAY_TASK_NONE) milliseconds = SPARE_POLL_MS;
    }
    const int64_t before = assay_nanoseconds();
    poll(waits, (nfds_t)count, milliseconds);
    if (assay_seconds_since(before) > SUSPENDED_SECONDS) pool->woke = assay_nanoseconds();
    const int signal = assay_noted_signal();
    if (signal) return ASSAY_FAIL(error, ASSAY_FAILED, "stopped by signal %d (%s)", signal, strsignal(signal));
    for (int i = 0; i < count; i++) {
        assay_worker *worker = &pool->worker[i];
        const assay_status status = assay_worker_attend(worker, waits[i].revents != 0, pool->woke, error);
        if (status == ASSAY_OK) continue;
        if (!worker->takes_turns) return status;
        assay_crew_leave_alone(&pool->crew, worker);
        break;
    }
    return ASSAY_OK;
}

static void take_local_message(void *context, const assay_message *message) {
    assay_pool *pool = context;
    local_server *local = &pool->local;
    if (message->kind == ASSAY_DYING) local->is_device_lost = true;
    if (local->status == ASSAY_OK) local->status = assay_worker_take_message(&pool->worker[0], message, &local->error);
}

static assay_status local_status(const assay_pool *pool, assay_error *error) {
    if (pool->local.status != ASSAY_OK) *error = pool->local.error;
    return pool->local.status;
}

static assay_status run_task_in_process(assay_pool *pool, assay_error *error) {
    assay_worker *worker = &pool->worker[0];
    assay_request request;
    assay_task_request(&worker->task, &request);
    worker->state = ASSAY_WORKER_ON_TASK;
    assay_serve(&pool->local.server, &request);
    return local_status(pool, error);
}

/* Hands over the worker's findings if they are ready, and keeps it busy. It is left with no task only if the client has
 * none for it. */
static assay_status supply_worker(assay_pool *pool, assay_worker *worker, assay_client client, assay_error *error) {
    assay_task *task = &worker->task;
    if (assay_worker_has_findings(worker) && assay_may_be_crowded_out(worker))
        assay_crew_leave_alone(&pool->crew, worker);
    if (assay_worker_has_findings(worker)) {
        task->state = ASSAY_TASK_NONE;
        assay_crew_count_job(&pool->crew);
        ASSAY_TRY(client.finish(client.context, task->ticket, task->findings, task->count, error));
    }
    if (task->state == ASSAY_TASK_NONE) {
        assay_job job;
        int64_t ticket;
        if (!client.next(client.context, (int)(worker - pool->worker), &job, &ticket)) return ASSAY_OK;
        assay_task_begin(task, &job, ticket);
    }
    return pool->setup.in_process ? run_task_in_process(pool, error) : assay_worker_advance(worker, error);
}

static assay_status run_jobs(assay_pool *pool, assay_client client, bool may_share, assay_error *error) {
    assay_crew *crew = &pool->crew;
    for (;;) {
        if (may_share) assay_crew_recruit(crew);
        bool is_busy = false;
        for (assay_worker *worker = pool->worker; worker < pool->worker + crew->count; worker++) {
            if (!crew->alone || crew->alone == worker) ASSAY_TRY(supply_worker(pool, worker, client, error));
            if (worker->task.state != ASSAY_TASK_NONE) is_busy = true;
        }
        if (crew->alone && crew->alone->task.state == ASSAY_TASK_NONE) assay_crew_reunite(crew);
        else if (!is_busy) return ASSAY_OK;
        else if (!pool->setup.in_process) ASSAY_TRY(attend_workers(pool, error));
    }
}

assay_status assay_pool_run(assay_pool *pool, assay_client client, assay_error *error) {
    return run_jobs(pool, client, pool->setup.may_share && !pool->setup.in_process, error);
}

/* A client with one job, for the first worker. */
typedef struct {
    const assay_job *job; /* NULL once it is given out */
    const assay_finding *findings;
    int count;
} single_job;

static bool next_single(void *context, int worker, assay_job *job, int64_t *ticket) {
    single_job *single = context;
    if (!single->job || worker != 0) return false;
    *job = *single->job;
    *ticket = 0;
    single->job = NULL;
    return true;
}

static assay_status finish_single(void *context, int64_t ticket, const assay_finding *findings, int count,
                                  assay_error *error) {
    (void)ticket;
    (void)error;
    single_job *single = context;
    single->findings = findings;
    single->count = count;
    return ASSAY_OK;
}

assay_status assay_pool_run_one(assay_pool *pool, const assay_job *job, bool fresh, const assay_finding **findings,
                                int *count, assay_error *error) {
    single_job single = {.job = job};
    if (fresh) assay_worker_renew(&pool->worker[0]);
    ASSAY_TRY(run_jobs(pool, (assay_client){next_single, finish_single, &single}, false, error));
    *findings = single.findings;
    *count = single.count;
    return ASSAY_OK;
}

static assay_status open_in_process(assay_pool *pool, assay_error *error) {
    if (assay_is_python(pool->setup.path))
        return ASSAY_FAIL(error, ASSAY_INVALID,
                          "--in-process cannot run a Python file; to debug one, call assay.check on its function");
    const assay_backend *backend;
    ASSAY_TRY(assay_backend_load(pool->setup.path, &backend, error));
    local_server *local = &pool->local;
    local->server = (assay_server){.status = &local->worker_status, .send = take_local_message, .context = pool};
    pool->worker[0].state = ASSAY_WORKER_STARTING;
    assay_server_open(&local->server, backend, &(assay_setup){pool->setup.options, pool->setup.option_count, 0});
    return local_status(pool, error);
}

static bool are_all_waiting(const assay_pool *pool) {
    for (int i = 0; i < pool->setup.workers; i++)
        if (pool->worker[i].state != ASSAY_WORKER_WAITING) return false;
    return true;
}

static assay_status start_workers(assay_pool *pool, assay_error *error) {
    while (!are_all_waiting(pool)) {
        for (int i = 0; i < pool->setup.workers; i++) ASSAY_TRY(assay_worker_advance(&pool->worker[i], error));
        ASSAY_TRY(attend_workers(pool, error));
    }
    return ASSAY_OK;
}

static assay_status open_pool(const assay_pool_setup *setup, int workers, int first_number, assay_pool **opened,
                              assay_error *error) {
    const size_t room = (size_t)assay_max(workers, ASSAY_MOST_SHARING_WORKERS);
    assay_pool *pool = calloc(1, sizeof *pool + room * sizeof(assay_worker));
    *opened = pool;
    if (!pool) return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of memory");
    pool->setup = *setup;
    pool->setup.workers = workers;
    pool->setup.turns_file = memfd_create("assay-turns", MFD_CLOEXEC);
    if (pool->setup.turns_file < 0)
        return ASSAY_FAIL(error, ASSAY_FAILED, "cannot start a worker: %s", strerror(errno));
    pool->spares = calloc((size_t)workers, sizeof *pool->spares);
    if (!pool->spares) return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of memory");
    pool->crew = (assay_crew){.worker = pool->worker, .count = workers};
    for (int i = 0; i < workers; i++)
        pool->worker[i] = (assay_worker){.setup = &pool->setup,
                                         .history = &pool->history,
                                         .calls = &pool->calls,
                                         .spares = &pool->spares[i],
                                         .number = first_number + i};
    ASSAY_TRY(setup->in_process ? open_in_process(pool, error) : start_workers(pool, error));
    describe_workers(pool);
    return ASSAY_OK;
}

assay_status assay_pool_open(const assay_pool_setup *setup, assay_pool **opened, assay_error *error) {
    return open_pool(setup, setup->in_process ? 1 : setup->workers, 0, opened, error);
}

assay_status assay_pool_open_one(const assay_pool_setup *setup, int number, assay_pool **opened, assay_error *error) {
    return open_pool(setup, 1, number, opened, error);
}

void assay_pool_close(assay_pool *pool) {
    if (!pool) return;
    if (pool->local.server.judge && !pool->local.is_device_lost) assay_judge_close(pool->local.server.judge);
    /* Every process is told first, so that they close their backends side by side. */
    for (int i = 0; i < pool->crew.count; i++)
        if (pool->worker[i].process.pid) shutdown(pool->worker[i].process.socket, SHUT_WR);
    const int64_t told = assay_nanoseconds();
    for (int i = 0; i < pool->crew.count; i++) assay_worker_close(&pool->worker[i], told);
    if (pool->setup.turns_file >= 0) close(pool->setup.turns_file);
    free(pool->spares);
    free(pool);
}

int assay_pool_number_of(const assay_pool *pool, int worker) { return pool->worker[worker].number; }
const char *assay_pool_backend(const assay_pool *pool) { return pool->worker[0].identity.name; }
const assay_environment *assay_pool_environment(const assay_pool *pool) { return &pool->environment; }

const char *assay_pool_unlike_device(const assay_pool *pool, int worker) {
    return pool->has_unlike_devices ? fact_of(&pool->worker[worker], "device") : "";
}
