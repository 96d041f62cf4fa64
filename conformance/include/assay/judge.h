/* Judging a kernel, in this process. docs/verdict.md says what each check proves. */
#ifndef ASSAY_JUDGE_H
#define ASSAY_JUDGE_H

#include <assay/backend.h>
#include <assay/reference.h>
#include <string.h>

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
    ASSAY_UNJUDGED, /* no check could tell a right kernel from a wrong one under its declaration */
} assay_outcome;

const char *assay_outcome_name(assay_outcome outcome);

/* Whether the outcome blames the kernel. */
static inline bool assay_is_failure(assay_outcome outcome) { return outcome >= ASSAY_WRONG && outcome <= ASSAY_ERROR; }

/* In the order in which they run. */
typedef enum {
    ASSAY_SIGNS,
    ASSAY_WIDE,
    ASSAY_CANCEL,
    ASSAY_FULL,
    ASSAY_REAL,
    ASSAY_SPECIAL,
    ASSAY_RANGE,
    ASSAY_STALE,
    ASSAY_REPEAT,
    ASSAY_PAGES,
    ASSAY_CHECKS
} assay_check_id;

/* NULL past the last. */
const char *assay_check_name(int check);

/* Starts the reason of a check that Assay could not run, as for want of memory. */
#define ASSAY_SKIPPED_CHECK "skipped: "

static inline bool assay_says_skipped(const char *reason) {
    return strncmp(reason, ASSAY_SKIPPED_CHECK, strlen(ASSAY_SKIPPED_CHECK)) == 0;
}

/* How one check ended. All zeros is a check that has not run. */
typedef struct {
    bool ran;
    assay_outcome outcome; /* if it ran: a pass or a failure */
    bool died;             /* the failure ended the process or lost the device */
    int insight;           /* how much the diagnosis explains; of two failures alike, the higher is shown */
    char cause[96];        /* the kind of failure, free of this case's numbers */
    char detail[768];      /* the diagnosis, or why the check did not run */
} assay_check_outcome;

enum { ASSAY_MAP_ROWS = 16, ASSAY_MAP_COLUMNS = 32 };

typedef struct {
    assay_outcome outcome;
    /* These three tell of the gravest failure. The detail goes on to name the others. */
    char check[16];
    char cause[96];
    char detail[1536]; /* the diagnosis, or the reason for any other outcome than a pass */
    assay_check_outcome checks[ASSAY_CHECKS];
    assay_declaration passes_as; /* if `imprecise`: a declaration under which it passes every check */
    /* Where the wrong elements lie: rows of digits joined by '/', 0 for none wrong and 9 for all. */
    char map[ASSAY_MAP_ROWS * (ASSAY_MAP_COLUMNS + 1)];
    char notes[160];      /* behaviour that is reported and does not fail */
    double error;         /* on real data, the largest error over the results' root mean square; -1 if not measured */
    int bits;             /* `full`: significand bits that reached the result; 0 if not measured */
    int accumulator_bits; /* of a narrow accumulator, as cancelling sums show it; 0 if not measured */
    int64_t elements;     /* in the result */
    int64_t checked;      /* elements that were compared with an answer that depends on the inputs */
    int64_t executions;
    bool device_lost;        /* its memory stopped working: this process cannot go on */
    bool reference_is_wrong; /* `skipped`, because Assay's answer failed its own check */
} assay_verdict;

/* A project's own kernel, on host memory. `data` lists each tensor's first element by slot. */
typedef assay_status (*assay_function)(const assay_problem *problem, void *const data[ASSAY_SLOTS], assay_error *error);

/* Runs every check but `pages`, whose findings are crashes, and returns whether the function passed.
 * `declaration` may be NULL for the strict one. */
bool assay_check(const assay_problem *problem, assay_function function, const assay_declaration *declaration,
                 assay_verdict *verdict);

/* The rest is for running whole backends. */

/* A set of checks is a mask. */
enum {
    ASSAY_CHECK_SIGNS = 1 << ASSAY_SIGNS,
    ASSAY_CHECK_CANCEL = 1 << ASSAY_CANCEL,
    ASSAY_CHECK_PAGES = 1 << ASSAY_PAGES,
    ASSAY_ALL_CHECKS = (1 << ASSAY_CHECKS) - 1
};

typedef struct {
    uint64_t seed;
    unsigned checks;
    bool one_buffer_at_a_time; /* in `pages`: slower, but a crash then names the buffer */
    bool has_constant_factors; /* the kernel has its alpha and beta built in, so no check may replace them */
    /* NULL, or the ASSAY_CHECKS outcomes that this variant had in processes that have died. A check that died keeps
     * its outcome and is not run. The others run again, and one that failed then and passes now is `unstable`. */
    const assay_check_outcome *earlier;
} assay_settings;

/* The entries of a backend. All of its memory's entries count as one. */
typedef enum {
    ASSAY_IN_OPEN,
    ASSAY_IN_VARIANT,
    ASSAY_IN_PREPARE,
    ASSAY_IN_RUN,
    ASSAY_IN_RELEASE,
    ASSAY_IN_MEMORY,
} assay_call;

const char *assay_call_name(assay_call call);

/* What the judge is doing, kept up to date for a supervisor that may have to explain a death. */
typedef struct {
    _Atomic int64_t entered; /* CLOCK_MONOTONIC nanoseconds when the backend was called; 0 while in Assay's code */
    assay_call call;         /* the last one entered */
    int caller;              /* the id of the process that entered it */
    assay_check_id check;    /* the one in hand, or ASSAY_CHECKS outside any */
    char unmapped[96];       /* which unmapped pages the buffers are against, or "" */
    assay_check_outcome checks[ASSAY_CHECKS]; /* of the variant in hand, each set as its check finishes */
} assay_progress;

/* Sets the outcome, check, cause and detail from the failures among `checks`. Without one, it changes nothing. */
void assay_verdict_summarise(assay_verdict *verdict);

typedef struct assay_judge assay_judge;

/* Opens the backend. `progress` may be NULL. */
assay_status assay_judge_open(const assay_backend *backend, const assay_setup *setup, assay_progress *progress,
                              assay_judge **opened, assay_environment *environment, assay_error *error);
void assay_judge_close(assay_judge *judge);

/* Between these two, the judge runs nothing without a lock on the open file. Other processes that use the device lock
 * the same file. Listing variants, and preparing those that compile, need no lock. */
void assay_judge_begin_sharing(assay_judge *judge, int lock_file);
void assay_judge_end_sharing(assay_judge *judge);

/* The features that a problem uses, as a mask. */
unsigned assay_features_of(const assay_problem *problem);

/* The name of the feature with this bit number; NULL past the last. */
const char *assay_feature_name(int bit);

/* The backend's `variant`, with its defaults and features applied. */
assay_status assay_judge_candidate(assay_judge *judge, const assay_problem *problem, int index, assay_variant *variant,
                                   assay_error *error);

/* The backend's `variant_named`; ASSAY_UNSUPPORTED if it has none. */
assay_status assay_judge_candidate_named(assay_judge *judge, const assay_problem *problem, const char *name,
                                         assay_variant *variant, assay_error *error);

/* With no checks selected, the verdict only says whether the variant can be prepared. */
void assay_judge_variant(assay_judge *judge, const assay_problem *problem, const assay_variant *variant,
                         assay_settings settings, assay_verdict *verdict);

/* The best seconds for one warm `run`; the verdict says only whether it ran. */
double assay_judge_time(assay_judge *judge, const assay_problem *problem, const assay_variant *variant,
                        assay_verdict *verdict);

/* The same for a whole call of the reference. */
assay_status assay_time_reference(const assay_problem *problem, double *seconds, assay_error *error);

/* The declaration with every default filled in, and each field no stronger than the strict one. */
assay_declaration assay_declaration_resolve(const assay_problem *problem, assay_declaration declaration);

/* ASSAY_INVALID, with the field and its limit, if no check could honour the declaration. */
assay_status assay_declaration_check(assay_declaration declaration, assay_error *error);

/* "strict", or the fields that are weaker: "input_bits=11 nondeterministic". */
void assay_declaration_text(const assay_problem *problem, assay_declaration declaration, char *text, size_t size);

/* Loads a plugin, and checks its symbol and version. It stays loaded. */
assay_status assay_backend_load(const char *path, const assay_backend **backend, assay_error *error);

#endif
