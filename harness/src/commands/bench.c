#include "commands.h"
#include <assay/results.h>

typedef struct {
    const assay_arguments *arguments;
    assay_table table;
    int64_t next, timed;
} bench;

static void print_time(bench *b, const assay_case *c, const char *variant, double seconds) {
    b->timed++;
    if (b->arguments->json) {
        json_t *line = json_pack("{so so sf sf}", "case", assay_json_text(c->id), "variant", assay_json_text(variant),
                                 "seconds", seconds, "gflops", c->flops / seconds * 1e-9);
        json_dumpf(line, stdout, JSON_COMPACT | JSON_REAL_PRECISION(5));
        json_decref(line);
    } else {
        printf("%12.2f us %10.2f GFLOP/s  ", seconds * 1e6, c->flops / seconds * 1e-9);
        assay_escape(c->id, ASSAY_AS_TERMINAL, stdout);
        fputs("  ", stdout);
        assay_escape(variant, ASSAY_AS_TERMINAL, stdout);
    }
    putchar('\n');
    fflush(stdout);
}

static bool next_job(void *context, int worker, assay_job *job, int64_t *ticket) {
    bench *b = context;
    (void)worker;
    if (b->next == b->table.count) return false;
    *ticket = b->next;
    b->next++;
    *job = (assay_job){.purpose = ASSAY_TIME,
                       .problem = assay_case_problem(&b->table.cases[*ticket]),
                       .variants = b->arguments->variants};
    return true;
}

static void print_not_timed(const assay_case *c, const assay_finding *finding) {
    fputs("assay: ", stderr);
    assay_escape(c->id, ASSAY_AS_TERMINAL, stderr);
    fputs(" is not timed: ", stderr);
    assay_escape(finding->variant.name, ASSAY_AS_TERMINAL, stderr);
    fprintf(stderr, " %s: ", assay_outcome_name(finding->verdict.outcome));
    assay_escape(finding->verdict.detail, ASSAY_AS_TERMINAL, stderr);
    fputc('\n', stderr);
}

static assay_status finish_job(void *context, int64_t ticket, const assay_finding *findings, int count,
                               assay_error *error) {
    (void)error;
    bench *b = context;
    const assay_case *c = &b->table.cases[ticket];
    for (const assay_finding *f = findings; f < findings + count; f++) {
        if (f->verdict.outcome == ASSAY_PASS) print_time(b, c, f->variant.name, f->seconds);
        else print_not_timed(c, f);
    }
    return ASSAY_OK;
}

static assay_status time_reference(bench *b, assay_error *error) {
    for (const assay_case *c = b->table.cases; c < b->table.cases + b->table.count; c++) {
        const assay_problem problem = assay_case_problem(c);
        double seconds;
        ASSAY_TRY(assay_time_reference(&problem, &seconds, error));
        print_time(b, c, "reference", seconds);
    }
    return ASSAY_OK;
}

static assay_status time_backend(bench *b, assay_arguments *a, assay_error *error) {
    assay_pool *pool;
    assay_path path;
    a->pool.may_share = false; /* other workers would disturb the times */
    assay_status status = assay_open_backend(a, &path, &pool, error);
    if (status == ASSAY_OK) status = assay_pool_run(pool, (assay_client){next_job, finish_job, b}, error);
    assay_pool_close(pool);
    if (status == ASSAY_OK && b->timed == 0) return ASSAY_FAIL(error, ASSAY_FAILED, "nothing was timed");
    return status;
}

int assay_bench_command(assay_arguments *a) {
    bench b = {.arguments = a};
    assay_error error;
    assay_status status = assay_load_selection(a, &b.table, &error);
    if (status == ASSAY_OK) status = a->backend ? time_backend(&b, a, &error) : time_reference(&b, &error);
    assay_table_free(&b.table);
    return status == ASSAY_OK ? ASSAY_EXIT_CONFORMS : assay_complain(status, &error);
}
