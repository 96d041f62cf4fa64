/* Judging a kernel, in this process. docs/verdict.md says what each check proves. */
#ifndef ASSAY_JUDGE_H
#define ASSAY_JUDGE_H

#include <assay/backend.h>
#include <assay/reference.h>

typedef enum {
    ASSAY_PASS,
    ASSAY_DECLINED, /* `unsupported` */
    ASSAY_WRONG,
    ASSAY_IMPRECISE,
    ASSAY_MEMORY,
    ASSAY_UNSTABLE,
    ASSAY_CRASH,
    ASSAY_TIMEOUT,
    ASSAY_ERROR,
    ASSAY_SKIPPED,
} assay_outcome;

const char *assay_outcome_name(assay_outcome outcome);

/* The cause of a `skipped` verdict whose answer failed its own check. */
#define ASSAY_OWN_FAULT "a fault in Assay's reference"

enum { ASSAY_MAP_ROWS = 16, ASSAY_MAP_COLUMNS = 32 };

typedef struct {
    assay_outcome outcome;
    char check[16];    /* the one that failed */
    char cause[96];    /* the kind of failure, free of this case's numbers */
    char detail[1536]; /* the diagnosis, or the reason for declining or skipping */
    /* Where the wrong elements lie: rows of digits joined by '/', 0 for none wrong and 9 for all. */
    char map[ASSAY_MAP_ROWS * (ASSAY_MAP_COLUMNS + 1)];
    char notes[160];           /* what `special` reports and does not fail */
    double error;              /* `real`: the largest error over the results' root mean square; -1 if not measured */
    int bits;                  /* `full`: significand bits that reached the result; 0 if not measured */
    int accumulator_bits;      /* of a narrow accumulator, as cancelling sums show it; 0 if not measured */
    int64_t checked, elements; /* results compared in one check, and all; they differ in a sampled case */
    int64_t executions;
    bool device_lost; /* its memory stopped working: this process cannot go on */
} assay_verdict;

/* A project's own kernel, on host memory. `data` lists each tensor's first element by slot. */
typedef assay_status (*assay_function)(const assay_problem *problem, void *const data[ASSAY_SLOTS], assay_error *error);

/* Runs every check but `pages`, whose findings are crashes, and returns whether the function passed.
 * `declaration` may be NULL for the strict one. */
bool assay_check(const assay_problem *problem, assay_function function, const assay_declaration *declaration,
                 assay_verdict *verdict);

/* The rest is for running whole backends. */

/* Checks are numbered from 0, and a set of them is a mask. NULL past the last. */
const char *assay_check_name(int number);
enum {
    ASSAY_CHECK_SIGNS = 1,
    ASSAY_CHECK_CANCEL = 1 << 2,
    ASSAY_CHECK_PAGES = 1 << 7,
    ASSAY_ALL_CHECKS = (1 << 8) - 1
};

typedef struct {
    uint64_t seed;
    unsigned checks;
    bool one_buffer_at_a_time; /* in `pages`: slower, but a crash then names the buffer */
} assay_settings;

/* What the judge is doing, kept up to date for a supervisor that may have to explain a death. */
typedef struct {
    _Atomic int64_t entered; /* CLOCK_MONOTONIC nanoseconds when the backend was called; 0 while in Assay's code */
    char call[16], check[16];
    char unmapped[96]; /* which unmapped pages the buffers are against, or "" */
} assay_progress;

typedef struct assay_judge assay_judge;

/* Opens the backend. `progress` may be NULL. */
assay_status assay_judge_open(const assay_backend *backend, const assay_setup *setup, assay_progress *progress,
                              assay_judge **opened, assay_environment *environment, assay_error *error);
void assay_judge_close(assay_judge *judge);

/* The backend's `variant`, with its defaults and features applied. */
assay_status assay_judge_candidate(assay_judge *judge, const assay_problem *problem, int index, assay_variant *variant,
                                   assay_error *error);

/* With no checks selected, the verdict only says whether the variant can be prepared. */
void assay_judge_variant(assay_judge *judge, const assay_problem *problem, const assay_variant *variant,
                         assay_settings settings, assay_verdict *verdict);

/* The best seconds for one warm `run`; the verdict says only whether it ran. */
double assay_judge_time(assay_judge *judge, const assay_problem *problem, const assay_variant *variant,
                        assay_verdict *verdict);

/* The same for a whole call of the reference. */
assay_status assay_time_reference(const assay_problem *problem, double *seconds, assay_error *error);

/* Re-implementations of other suites' data and rules, for the selftest. They need host memory. NULL past the last. */
const char *assay_peer_name(int peer);
void assay_judge_as_peer(assay_judge *judge, const assay_problem *problem, const assay_variant *variant, int peer,
                         uint64_t seed, assay_verdict *verdict);

/* "strict", or the fields that are weaker: "input_bits=11 nondeterministic". */
void assay_declaration_text(const assay_problem *problem, assay_declaration declaration, char *text, size_t size);

/* Loads a plugin, and checks its symbol and version. It stays loaded. */
assay_status assay_backend_load(const char *path, const assay_backend **backend, assay_error *error);

#endif
