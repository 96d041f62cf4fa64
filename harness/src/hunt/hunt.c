/* `assay hunt`: search, and for each failure that no known fault explains, shrink, confirm and write it down. */
#include "hunt.h"
#include "../commands/commands.h"
#include <assay/arithmetic.h>
#include <assay/clock.h>
#include <assay/results.h>
#include <assay/text.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

enum { MAX_FAULTS = 256, MAX_SUSPECTS = 64, USUAL_SECONDS = 60, SHRINK_SHARE = 40, NEED_SEEDS = 6 };
static const double usual_flops = 5e7;

/* A failure of one variant on one problem. */
typedef struct {
    assay_draft draft;
    assay_finding finding;
} suspect;

typedef struct {
    suspect smallest;
    uint64_t needs;     /* traits without which it passes */
    bool is_shrunk;     /* to the end, in the time that it had */
    char families[512]; /* globs, each ended by a newline */
    int64_t sightings;
} fault;

typedef struct {
    assay_arguments *arguments;
    assay_hunt_limits limits;
    assay_pool *pool;
    assay_random random;
    assay_path folder;
    int64_t started, problems, executions, unconfirmed;
    double seconds, searching;
    assay_draft drawn[ASSAY_MAX_WORKERS];
    suspect suspect[MAX_SUSPECTS];
    fault fault[MAX_FAULTS];
    int suspects, faults;
} hunt;

static bool kills(const assay_verdict *v) {
    return v->outcome == ASSAY_CRASH || v->outcome == ASSAY_TIMEOUT ||
           (v->outcome == ASSAY_MEMORY && strcmp(v->check, "pages") == 0);
}

/* A name's first part: what stays of it when the shape changes, and its tile with it. */
static void family_of(const char *variant, char *glob, size_t size) {
    const size_t length = strcspn(variant, "-");
    const bool has_settings = length > 0 && variant[length] && isdigit((unsigned char)variant[length - 1]);
    glob[0] = '\0';
    for (size_t i = 0; variant[i] && (!has_settings || i <= length); i++)
        assay_append(glob, size, "%s%c", strchr("*?[\\", variant[i]) ? "\\" : "", variant[i]);
    if (has_settings) assay_append(glob, size, "*");
}

static uint64_t traits_of(const assay_draft *d) {
    uint64_t traits = 0;
    for (int i = 0; assay_trait_at(i); i++) traits |= (uint64_t)assay_trait_at(i)->holds(d) << i;
    return traits;
}

static bool may_strike(const fault *f, const assay_draft *d) {
    return strcmp(f->smallest.draft.op, d->op) == 0 && strcmp(f->smallest.draft.direction, d->direction) == 0 &&
           (f->needs & ~traits_of(d)) == 0;
}

/* Counts a failure under a fault that explains it, if one does. */
static bool is_explained(hunt *h, const suspect *s) {
    char line[256] = "\n";
    family_of(s->finding.variant.name, line + 1, sizeof line - 2);
    ASSAY_APPEND(line, "\n");
    for (fault *f = h->fault; f < h->fault + h->faults; f++) {
        const bool is_listed = strstr(f->families, line) || strstr(f->families, line + 1) == f->families;
        if (is_listed && f->smallest.finding.verdict.outcome == s->finding.verdict.outcome && may_strike(f, &s->draft))
            return ++f->sightings;
    }
    return false;
}

static bool next_job(void *context, int worker, assay_job *job, int64_t *ticket) {
    hunt *h = context;
    assay_drafted drafted;
    if (h->suspects > 0 || assay_seconds_since(h->started) > h->seconds ||
        !assay_draw_draft(&h->random, h->limits, &h->drawn[worker], &drafted))
        return false;
    *ticket = worker;
    *job = (assay_job){.problem = drafted.problem, .settings = h->arguments->settings, .blames_at_once = true};
    /* A death costs a new process, so one that is understood is not sought again. */
    for (const fault *f = h->fault; f < h->fault + h->faults; f++)
        if (kills(&f->smallest.finding.verdict) && may_strike(f, &h->drawn[worker]) &&
            strlen(job->variants.avoided) + strlen(f->families) < sizeof job->variants.avoided)
            ASSAY_APPEND(job->variants.avoided, "%s", f->families);
    return true;
}

static assay_status finish_job(void *context, int64_t ticket, const assay_finding *findings, int count,
                               assay_error *error) {
    hunt *h = context;
    h->problems++;
    for (const assay_finding *f = findings; f < findings + count; f++) {
        h->executions += f->verdict.executions;
        assay_drafted drafted;
        if (strcmp(f->verdict.cause, ASSAY_OWN_FAULT) == 0 &&
            assay_finish_draft(&h->drawn[ticket], &drafted, NULL) == ASSAY_OK)
            return ASSAY_FAIL(error, ASSAY_FAILED, "{%.300s}: %.200s", drafted.yaml, f->verdict.detail);
        if (f->verdict.outcome <= ASSAY_DECLINED || f->verdict.outcome == ASSAY_SKIPPED) continue;
        const suspect s = {h->drawn[ticket], *f};
        if (!is_explained(h, &s) && h->suspects < MAX_SUSPECTS) h->suspect[h->suspects++] = s;
    }
    return ASSAY_OK;
}

typedef enum { NOT_RUN, PASSES, FAILS } trial;
typedef struct {
    bool confirms; /* alone, in a fresh worker */
    uint64_t reseeds;
} attempt;

/* Runs a draft on the suspect's variant, or where that is gone on its family. If it fails likewise, it becomes the
 * suspect. */
static assay_status try_draft(hunt *h, suspect *s, const assay_draft *draft, attempt how, trial *outcome,
                              assay_error *error) {
    const bool confirms = how.confirms;
    assay_drafted drafted;
    *outcome = NOT_RUN;
    if (assay_finish_draft(draft, &drafted, NULL) != ASSAY_OK) return ASSAY_OK;
    assay_job job = {.problem = drafted.problem,
                     .settings = h->arguments->settings,
                     .variants.kind = ASSAY_GLOB,
                     .blames_at_once = !confirms};
    job.settings.one_buffer_at_a_time = confirms;
    job.settings.seed += how.reseeds;
    for (int widely = 0; widely < 2 - confirms && *outcome == NOT_RUN; widely++) {
        if (widely) family_of(s->finding.variant.name, job.variants.glob, sizeof job.variants.glob);
        else ASSAY_WRITE(job.variants.glob, "%s", s->finding.variant.name);
        const assay_finding *findings;
        int count;
        ASSAY_TRY(assay_pool_run_one(h->pool, &job, confirms, &findings, &count, error));
        for (const assay_finding *f = findings; f < findings + count && *outcome != FAILS; f++) {
            h->executions += f->verdict.executions;
            if (f->verdict.outcome == ASSAY_PASS) *outcome = PASSES;
            if (f->verdict.outcome != s->finding.verdict.outcome) continue;
            s->draft = *draft;
            s->finding = *f;
            *outcome = FAILS;
        }
    }
    return ASSAY_OK;
}

static bool differ(const assay_draft *a, const assay_draft *b) {
    return memcmp((const char *)a, (const char *)b, sizeof *a) != 0;
}

static assay_status shrink(hunt *h, fault *f, assay_error *error) {
    const int64_t start = assay_nanoseconds();
    trial outcome;
    for (f->is_shrunk = false; !f->is_shrunk;) {
        f->is_shrunk = true;
        assay_draft draft = f->smallest.draft, last = draft;
        for (int edit = 0; assay_shrink_draft(&draft, edit); edit++, draft = f->smallest.draft) {
            if (!differ(&draft, &f->smallest.draft) || !differ(&draft, &last)) continue;
            last = draft;
            if (assay_seconds_since(start) > fmax(h->seconds / SHRINK_SHARE, 1))
                return (f->is_shrunk = false, ASSAY_OK);
            ASSAY_TRY(try_draft(h, &f->smallest, &draft, (attempt){0}, &outcome, error));
            f->is_shrunk &= outcome != FAILS;
        }
    }
    return ASSAY_OK;
}

/* A trait matters if the variant passes without it, and on several seeds: a tiny problem may pass by luck. One that it
 * declines to go without says nothing of the fault. */
static assay_status find_needs(hunt *h, fault *f, assay_error *error) {
    for (int i = 0; assay_trait_at(i); i++) {
        suspect probe = f->smallest;
        assay_draft draft = probe.draft;
        if (!assay_trait_at(i)->holds(&draft) || (!f->is_shrunk && kills(&probe.finding.verdict))) continue;
        assay_trait_at(i)->remove(&draft);
        trial outcome = PASSES;
        for (uint64_t luck = 0; luck < NEED_SEEDS && outcome == PASSES; luck++)
            ASSAY_TRY(try_draft(h, &probe, &draft, (attempt){.reseeds = luck}, &outcome, error));
        f->needs |= (uint64_t)(outcome == PASSES) << i;
    }
    return ASSAY_OK;
}

static void describe(const fault *f, char *text, size_t size) {
    const suspect *s = &f->smallest;
    snprintf(text, size, "%s in %s %s: %s, on ", assay_outcome_name(s->finding.verdict.outcome), s->draft.op,
             s->draft.direction, s->finding.verdict.cause);
    for (const char *c = f->families; c[1]; c++) assay_append(text, size, *c == '\n' ? ", " : "%c", *c);
    const char *joint = "; only when";
    for (int i = 0; assay_trait_at(i); i++)
        if (f->needs >> i & 1) {
            assay_append(text, size, "%s %s", joint, assay_trait_at(i)->text);
            joint = " and";
        }
}

static void write_case(const void *context, FILE *to) {
    const fault *f = context;
    char text[2048];
    assay_drafted drafted;
    assay_finish_draft(&f->smallest.draft, &drafted, NULL);
    describe(f, text, sizeof text);
    const char *const lines[] = {text, f->smallest.finding.verdict.detail};
    for (int i = 0; i < ASSAY_COUNT(lines); i++) {
        fputs("# ", to);
        assay_escape(lines[i], ASSAY_AS_QUOTED, to);
        fputc('\n', to);
    }
    fprintf(to, "cases:\n  - {name: %s, %s}\n", assay_outcome_name(f->smallest.finding.verdict.outcome), drafted.yaml);
}

static assay_path file_of(const hunt *h, const fault *f) {
    assay_path name;
    ASSAY_WRITE(name.text, "fault-%d.yaml", (int)(f - h->fault) + 1);
    return name;
}

/* Whether other variants show the same fault. Wrong values have many causes, so there only shared needs tell. */
static bool is_same(const fault *known, const fault *found) {
    const assay_verdict *a = &known->smallest.finding.verdict, *b = &found->smallest.finding.verdict;
    return a->outcome == b->outcome && known->needs == found->needs && may_strike(known, &found->smallest.draft) &&
           (a->outcome == ASSAY_WRONG && strcmp(a->check, "special") != 0 ? known->needs != 0
                                                                          : strcmp(a->cause, b->cause) == 0);
}
static assay_status add_sighting(const hunt *h, fault *f, const suspect *s, assay_error *error) {
    char family[256];
    family_of(s->finding.variant.name, family, sizeof family);
    if (strlen(f->families) + strlen(family) + 2 < sizeof f->families) ASSAY_APPEND(f->families, "%s\n", family);
    f->sightings++;
    return assay_write_file(h->folder.text, file_of(h, f).text, write_case, f, error);
}

/* The ladder names a loss of precision, so on another variant it needs no shrinking to be known again. */
static fault *same_loss(hunt *h, const suspect *s) {
    const assay_verdict *found = &s->finding.verdict;
    for (fault *f = h->fault; f < h->fault + h->faults && found->outcome == ASSAY_IMPRECISE; f++)
        if (strcmp(f->smallest.finding.verdict.cause, found->cause) == 0 && may_strike(f, &s->draft)) return f;
    return NULL;
}

static assay_status pursue(hunt *h, const suspect *s, assay_error *error) {
    fault found = {.smallest = *s}, *f = same_loss(h, s);
    if (f) return add_sighting(h, f, s, error);
    trial outcome;
    ASSAY_TRY(shrink(h, &found, error));
    ASSAY_TRY(try_draft(h, &found.smallest, &found.smallest.draft, (attempt){.confirms = true}, &outcome, error));
    h->unconfirmed += outcome != FAILS;
    if (outcome != FAILS) return ASSAY_OK;
    ASSAY_TRY(find_needs(h, &found, error));
    if (is_explained(h, &found.smallest)) return ASSAY_OK;
    f = h->fault;
    while (f < h->fault + h->faults && !is_same(f, &found)) f++;
    if (f == h->fault + MAX_FAULTS) return ASSAY_OK;
    if (f == h->fault + h->faults) h->fault[h->faults++] = found;
    return add_sighting(h, f, &found.smallest, error);
}

static assay_status search(hunt *h, assay_error *error) {
    h->started = assay_nanoseconds();
    while (assay_seconds_since(h->started) < h->seconds) {
        const int64_t start = assay_nanoseconds(), problems = h->problems;
        h->suspects = 0;
        ASSAY_TRY(assay_pool_run(h->pool, (assay_client){next_job, finish_job, h}, error));
        h->searching += assay_seconds_since(start);
        if (h->problems == problems && problems == 0)
            return ASSAY_FAIL(error, ASSAY_INVALID, "no problem fits within these limits");
        for (const suspect *s = h->suspect;
             s < h->suspect + h->suspects && assay_seconds_since(h->started) < h->seconds; s++)
            if (!is_explained(h, s)) ASSAY_TRY(pursue(h, s, error));
    }
    return h->executions ? ASSAY_OK
                         : ASSAY_FAIL(error, ASSAY_FAILED, "the backend took none of the %s problems",
                                      assay_commas(h->problems).text);
}

static void print_faults(const hunt *h) {
    for (const fault *f = h->fault; f < h->fault + h->faults; f++) {
        char text[4096];
        ASSAY_WRITE(text, "%d. ", (int)(f - h->fault) + 1);
        describe(f, text + strlen(text), sizeof text - 8);
        ASSAY_APPEND(text, " (seen %s time%s%s)\n%s: %s", assay_commas(f->sightings).text, assay_plural(f->sightings),
                     f->is_shrunk ? "" : "; time ran out before it was smallest", f->smallest.finding.variant.name,
                     f->smallest.finding.verdict.detail);
        assay_escape(text, ASSAY_AS_TERMINAL, stdout);
        fputs("\n      ", stdout);
        assay_write_backend_words(h->arguments, stdout);
        putchar(' ');
        assay_escape(assay_path_in(h->folder.text, file_of(h, f).text).text, ASSAY_AS_SHELL_WORD, stdout);
        fputs("\n\n", stdout);
    }
    const double seconds = assay_seconds_since(h->started);
    printf("%d fault%s, and %s that a fresh worker did not confirm. %s problems and %s verified executions in "
           "%.0f s, %.0f s of it searching: %s a second.\n",
           h->faults, assay_plural(h->faults), assay_commas(h->unconfirmed).text, assay_commas(h->problems).text,
           assay_commas(h->executions).text, seconds, h->searching,
           assay_commas((int64_t)((double)h->executions / seconds)).text);
}

static assay_status set_up(hunt *h, assay_error *error) {
    assay_arguments *a = h->arguments;
    h->seconds = a->seconds > 0 ? a->seconds : USUAL_SECONDS;
    h->random.key = a->settings.seed;
    h->limits = (assay_hunt_limits){a->ops.count ? 0 : ~0U, a->dtypes.count ? 0 : ~0U,
                                    a->selection.max_gflop > 0 ? a->selection.max_gflop * 1e9 : usual_flops};
    for (const char *const *op = a->ops.item; *op; op++) {
        if (strcasecmp(*op, "conv") != 0 && strcasecmp(*op, "matmul") != 0)
            return ASSAY_FAIL(error, ASSAY_INVALID, "--op %.100s: it must be conv or matmul", *op);
        h->limits.ops |= 1U << (strcasecmp(*op, "conv") == 0 ? ASSAY_CONV : ASSAY_MATMUL);
    }
    for (const char *const *name = a->dtypes.item; *name; name++) {
        assay_dtype dtype;
        if (!assay_dtype_parse(*name, &dtype))
            return ASSAY_FAIL(error, ASSAY_INVALID, "--dtype %.100s: Assay has no such dtype", *name);
        h->limits.dtypes |= 1U << dtype;
    }
    if (!a->backend) return ASSAY_FAIL(error, ASSAY_INVALID, "hunt needs --backend");
    if (a->pool.timeout < 0) a->pool.timeout = 10;
    if (a->out) ASSAY_WRITE(h->folder.text, "%s", a->out);
    if (a->out && access(assay_path_in(a->out, "fault-1.yaml").text, F_OK) == 0)
        return ASSAY_FAIL(error, ASSAY_INVALID, "%.300s already holds a hunt's faults; give another --out", a->out);
    return a->out ? assay_make_folder(a->out, error) : assay_make_new_folder("hunt", &h->folder, error);
}

int assay_hunt_command(assay_arguments *a) {
    hunt *h = calloc(1, sizeof *h);
    if (!h) return ASSAY_EXIT_NO_VERDICT;
    h->arguments = a;
    assay_path backend;
    assay_error error;
    assay_status status = set_up(h, &error);
    if (status == ASSAY_OK) status = assay_open_backend(a, &backend, &h->pool, &error);
    if (status == ASSAY_OK) status = search(h, &error);
    if (h->problems) print_faults(h);
    assay_pool_close(h->pool);
    const int code = status != ASSAY_OK ? assay_complain(status, &error)
                     : h->faults        ? ASSAY_EXIT_FAILS
                                        : ASSAY_EXIT_CONFORMS;
    free(h);
    return code;
}
