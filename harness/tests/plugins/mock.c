/* A backend for the harness's tests: 2-D f32 matmul, forward. `--option variants=A,B` lists its variants. A variant's
 * name says how it misbehaves on a result of 13 rows, or of `--option rows=N`, or with `rows=0` on every problem.
 * A name may join several faults with `+`. `--option list=HOW` makes the list itself faulty. Files in the working
 * directory stand for its device. With MOCK_DEVICE it has memory of its own, which a fault can lose.
 * With MOCK_SHARING it asks for three processes. */
#include <assay/backend.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    char variants[256], list[32];
    char name[96];   /* of the prepared variant */
    bool misbehaves; /* on the prepared problem */
    long rows;
    bool has_seen_3_rows; /* on any variant, in this process */
    bool has_seen_other_variant;
    bool is_first_worker, opened_after_fault, is_spoilt, is_lost, has_room;
} context;

static bool exists(const char *path) { return access(path, F_OK) == 0; }

/* False if it was there already. */
static bool create(const char *path) { return close(open(path, O_CREAT | O_EXCL | O_WRONLY, 0666)) == 0; }

static void log_worker(int number) {
    FILE *log = fopen("workers", "a");
    if (!log) return;
    fprintf(log, "%d %d\n", getpid(), number);
    fclose(log);
}

static assay_status open_mock(const assay_setup *setup, void **opened, assay_environment *environment,
                              assay_error *error) {
    const bool is_first_worker = !exists("workers");
    log_worker(setup->worker);
    if (unlink("kill-at-start") == 0 || exists("kill-every-start")) raise(SIGKILL);
    if (exists("absent")) return ASSAY_FAIL(error, ASSAY_FAILED, "there is no device");
    if (exists("exclusive") && flock(open("exclusive", O_RDONLY), LOCK_EX | LOCK_NB) != 0)
        return ASSAY_FAIL(error, ASSAY_FAILED, "the device is taken");
    context own = {
        .variants = "right", .rows = 13, .is_first_worker = is_first_worker, .opened_after_fault = exists("faulted")};
    for (const assay_option *o = setup->options; o < setup->options + setup->option_count; o++)
        if (strcmp(o->key, "variants") == 0) snprintf(own.variants, sizeof own.variants, "%s", o->value);
        else if (strcmp(o->key, "list") == 0) snprintf(own.list, sizeof own.list, "%s", o->value);
        else if (strcmp(o->key, "rows") == 0) own.rows = strtol(o->value, NULL, 10);
        else return ASSAY_FAIL(error, ASSAY_INVALID, "mock has no option %s", o->key);
    assay_describe(environment, "device", "Mock %s", setup->worker == 1 && exists("mixed") ? "A100" : "H100");
    assay_describe(environment, "mocklib", "%s", exists("upgraded") ? "9.20.0" : "9.19.1");
    context *c = malloc(sizeof own);
    if (!c) return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of memory");
    *c = own;
    *opened = c;
    return ASSAY_OK;
}

static bool lists(const context *c, const char *how) { return strcmp(c->list, how) == 0; }

/* Where the name at `index` starts, or NULL past the last. */
static const char *listed_name(const context *c, int index) {
    const char *name = c->variants;
    for (int i = 0; i < index; i++) {
        const char *comma = strchr(name, ',');
        if (!comma && !lists(c, "wraps")) return NULL;
        name = comma ? comma + 1 : c->variants;
    }
    return name;
}

static assay_status name_variant(void *opened, const assay_problem *p, int index, assay_variant *variant,
                                 assay_error *error) {
    const context *c = opened;
    if (p->op != ASSAY_MATMUL || p->direction != ASSAY_FORWARD || p->tensor[ASSAY_OUT].rank != 2 || p->add_bias ||
        p->tensor[ASSAY_X].dtype != ASSAY_F32)
        return ASSAY_FAIL(error, ASSAY_UNSUPPORTED, "only f32 matmul");
    if (lists(c, "nameless")) return ASSAY_OK;
    if (lists(c, "counts")) {
        snprintf(variant->name, sizeof variant->name, "%.40s%d", c->variants, index);
        variant->id[0] = index;
        return ASSAY_OK;
    }
    const char *name = listed_name(c, lists(c, "ignores-index") ? 0 : index);
    if (!name && lists(c, "overruns")) abort();
    if (!name) return ASSAY_FAIL(error, ASSAY_UNSUPPORTED, "no more variants");
    snprintf(variant->name, sizeof variant->name, "%.*s", (int)strcspn(name, ","), name);
    variant->compiles = strcmp(variant->name, "compiled") == 0;
    if (strcmp(variant->name, "suggested") == 0) variant->origin = ASSAY_SUGGESTED;
    if (strcmp(variant->name, "by-hand") == 0) variant->origin = ASSAY_SET_BY_HAND;
    if (strcmp(variant->name, "chosen") == 0) variant->origin = ASSAY_FIRST_CHOICE;
    variant->is_extra = strncmp(variant->name, "extra", strlen("extra")) == 0;
    variant->is_retuned = variant->is_extra || strstr(variant->name, "retuned");
    return ASSAY_OK;
}

static assay_status make_named(void *opened, const assay_problem *p, const char *name, assay_variant *variant,
                               assay_error *error) {
    (void)opened;
    (void)p;
    variant->origin = ASSAY_SET_BY_HAND;
    if (strncmp(name, "unlisted", strlen("unlisted")) == 0) return ASSAY_OK;
    return ASSAY_FAIL(error, ASSAY_UNSUPPORTED, "no such variant");
}

/* Whether a part of the prepared variant's name starts with `fault`. */
static bool is_named(const context *c, const char *fault) {
    for (const char *at = strstr(c->name, fault); at; at = strstr(at + 1, fault))
        if (at == c->name || at[-1] == '+') return true;
    return false;
}

static bool is(const context *c, const char *fault) { return c->misbehaves && is_named(c, fault); }

/* The device has room for one process, which keeps it for life. */
static bool takes_room(context *c) {
    if (!c->has_room) c->has_room = flock(open("room", O_CREAT | O_RDONLY, 0666), LOCK_EX | LOCK_NB) == 0;
    if (!c->has_room) create("crowded");
    return c->has_room;
}

static void log_columns(const assay_problem *p) {
    char name[32];
    snprintf(name, sizeof name, "columns-%d", getpid());
    FILE *log = fopen(name, "a");
    if (!log) return;
    fprintf(log, "%lld\n", (long long)p->tensor[ASSAY_OUT].length[1]);
    fclose(log);
}

static assay_status prepare(void *opened, const assay_problem *p, const assay_variant *variant, void **plan,
                            int64_t *workspace, assay_error *error) {
    context *c = opened;
    *plan = c;
    *workspace = 0;
    snprintf(c->name, sizeof c->name, "%s", variant->name);
    c->misbehaves = c->rows == 0 || p->tensor[ASSAY_OUT].length[0] == c->rows;
    if (p->tensor[ASSAY_OUT].length[0] == 3) c->has_seen_3_rows = true;
    if (!is_named(c, "after-")) c->has_seen_other_variant = true;
    if (is(c, "prepare-crash") || (is(c, "prepare-once") && create("crashed"))) abort();
    if (is(c, "alone")) log_columns(p);
    if (is(c, "waits-for-room") && !takes_room(c)) pause();
    if (is(c, "greedy") || (is(c, "needs-room") && !takes_room(c)))
        return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "the device is full");
    return is_named(c, "declines") ? ASSAY_FAIL(error, ASSAY_UNSUPPORTED, "not today") : ASSAY_OK;
}

static void release(void *opened, void *plan) {
    (void)plan;
    if (is(opened, "release-crash")) abort();
}

/* The child returns or exits, and the parent waits to see that it ended well. */
static void fork_child(bool child_exits) {
    const pid_t child = fork();
    if (child == 0 && child_exits) exit(0);
    int status = 0;
    if (child > 0) waitpid(child, &status, 0);
    if (status != 0) abort();
}

/* Leaves a file for this process, and one more if another process is in here too. */
static void run_alone(void) {
    char name[32];
    snprintf(name, sizeof name, "ran-%d", getpid());
    create(name);
    const int device = open("busy", O_CREAT | O_RDONLY, 0666);
    if (flock(device, LOCK_EX | LOCK_NB) != 0) create("overlapped");
    usleep(200);
    close(device);
}

static void misbehave(context *c) {
    if (is(c, "alone")) run_alone();
    if (is(c, "forks")) fork_child(is(c, "forks-and-exits"));
    if (is(c, "spoils-worker")) c->is_spoilt = true;
    if (is(c, "loses-device") || is(c, "kills-device") || is(c, "removes-device")) create("dead");
    if (is(c, "removes-device")) create("absent");
    if (is(c, "poisons-others")) create("faulted");
    if (is(c, "jams-device")) create("jammed");
    if (is(c, "kills-device") || is(c, "removes-device") || is(c, "poisons-others") || exists("jammed")) abort();
    if (is(c, "crash") || (is(c, "once") && create("crashed"))) abort();
    if (is(c, "always-killed")) raise(SIGKILL);
    if (is(c, "quits")) exit(0);
    if (is(c, "exits")) _exit(7);
    if (is(c, "hang")) pause();
    if (is(c, "waits") && exists("hold")) {
        create("waiting");
        pause();
    }
}

static float *element(const assay_problem *p, const assay_buffers *buffers, assay_slot slot, int64_t row,
                      int64_t column) {
    const int64_t *stride = p->tensor[slot].stride;
    return (float *)assay_address(buffers->tensor[slot]) + row * stride[0] + column * stride[1];
}

static bool has_nan(const assay_problem *p, const assay_buffers *buffers, assay_slot slot) {
    for (int64_t row = 0; row < p->tensor[slot].length[0]; row++)
        for (int64_t column = 0; column < p->tensor[slot].length[1]; column++)
            if (isnan(*element(p, buffers, slot, row, column))) return true;
    return false;
}

/* Faults that depend on the data. Only the check `special` has NaN among its inputs. */
static void misbehave_on_data(context *c, const assay_problem *p, const assay_buffers *buffers) {
    const int64_t *length = p->tensor[ASSAY_X].length;
    if (is_named(c, "short-sums-crash") && length[1] < 32) abort();
    if (is(c, "overreads")) (void)*(volatile float *)(element(p, buffers, ASSAY_X, length[0] - 1, length[1] - 1) + 64);
    if (!has_nan(p, buffers, ASSAY_X) && !has_nan(p, buffers, ASSAY_W)) return;
    if (is(c, "nan-crash") || (is(c, "nan-once") && create("crashed"))) abort();
    if (is(c, "nan-loses-memory")) c->is_lost = true;
}

static assay_status run(void *opened, const assay_problem *p, void *plan, const assay_buffers *buffers,
                        assay_error *error) {
    (void)plan;
    context *c = opened;
    misbehave(c);
    misbehave_on_data(c, p, buffers);
    const int64_t terms = p->tensor[ASSAY_X].length[1];
    if (c->is_spoilt || c->is_lost || exists("dead") || (exists("faulted") && !c->opened_after_fault) ||
        is(c, "error") || (is_named(c, "short-sums-error") && terms < 32))
        return ASSAY_FAIL(error, ASSAY_FAILED, "the launch failed");
    if (is(c, "after-3-rows-dies") && c->has_seen_3_rows) abort();
    if (is(c, "nan-needs-memory") && has_nan(p, buffers, ASSAY_X))
        return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "the device is full");
    if (is(c, "strays")) *(element(p, buffers, ASSAY_OUT, 0, 0) - 1) = 1;
    const bool is_stale =
        (is(c, "after-3-rows") && c->has_seen_3_rows) || (is(c, "after-others") && c->has_seen_other_variant);
    const bool is_provoked = (is(c, "on-beta") && p->beta != 0) || (is(c, "on-alpha") && p->alpha != 1) ||
                             (is(c, "on-even-sums") && terms % 2 == 0);
    const int64_t first_term =
        is(c, "wrong") || is_provoked || is_stale || (is(c, "in-first-worker") && c->is_first_worker) ? 1 : 0;
    for (int64_t m = 0; m < p->tensor[ASSAY_OUT].length[0]; m++)
        for (int64_t n = 0; n < p->tensor[ASSAY_OUT].length[1]; n++) {
            double sum = 0;
            for (int64_t k = first_term; k < terms; k++)
                sum += (double)*element(p, buffers, ASSAY_X, m, k) * *element(p, buffers, ASSAY_W, k, n);
            float *to = element(p, buffers, ASSAY_OUT, m, n);
            *to = (float)(p->alpha * sum + (p->beta != 0 ? p->beta * *to : 0));
        }
    return ASSAY_OK;
}

#ifdef MOCK_DEVICE
static assay_status memory_status(const context *c, assay_error *error) {
    return c->is_lost ? ASSAY_FAIL(error, ASSAY_FAILED, "the context is lost") : ASSAY_OK;
}

static assay_status write_memory(void *opened, assay_buffer to, const void *from, int64_t bytes, assay_error *error) {
    memcpy(assay_address(to), from, (size_t)bytes);
    return memory_status(opened, error);
}

static assay_status read_memory(void *opened, assay_buffer from, void *to, int64_t bytes, assay_error *error) {
    memcpy(to, assay_address(from), (size_t)bytes);
    return memory_status(opened, error);
}

static assay_status fill_memory(void *opened, assay_buffer to, uint8_t byte, int64_t bytes, assay_error *error) {
    memset(assay_address(to), byte, (size_t)bytes);
    return memory_status(opened, error);
}

static assay_status allocate_memory(void *opened, int64_t bytes, void **handle, assay_error *error) {
    (void)opened;
    if (posix_memalign(handle, ASSAY_ALIGNMENT, (size_t)bytes) == 0) return ASSAY_OK;
    return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of memory");
}

static void free_memory(void *opened, void *handle, int64_t bytes) {
    (void)opened;
    (void)bytes;
    free(handle);
}

static const assay_memory memory = {
    .write = write_memory, .read = read_memory, .fill = fill_memory, .allocate = allocate_memory, .free = free_memory};
#endif

const assay_backend assay_plugin = {
    .version = ASSAY_BACKEND_VERSION,
    .name = "mock",
    .open = open_mock,
    .close = free,
    .variant = name_variant,
    .variant_named = make_named,
    .prepare = prepare,
    .release = release,
    .run = run,
#ifdef MOCK_SHARING
    .sharing_processes = 3,
#endif
#ifdef MOCK_DEVICE
    .memory = &memory,
#endif
};
