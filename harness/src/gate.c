#include "gate.h"
#include <assay/text.h>
#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

static assay_status load_file(const char *path, assay_rules *rules, assay_error *error) {
    assay_expectations *grown = realloc(rules->file, (size_t)(rules->files + 1) * sizeof *grown);
    if (grown) rules->file = grown;
    const char *own = grown ? strdup(path) : NULL;
    if (!own) return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of memory");
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the expectations keep it as their path, and assay_rules_free frees it
    return assay_expectations_load(own, &rules->file[rules->files++], error);
}

static int is_yaml(const struct dirent *entry) {
    return fnmatch("*.yaml", entry->d_name, FNM_CASEFOLD | FNM_PERIOD) == 0 ||
           fnmatch("*.yml", entry->d_name, FNM_CASEFOLD | FNM_PERIOD) == 0;
}

static assay_status load_path(const char *path, assay_rules *rules, assay_error *error) {
    struct dirent **entries;
    const int count = scandir(path, &entries, is_yaml, alphasort);
    if (count < 0) return load_file(path, rules, error);
    assay_status status =
        count > 0 ? ASSAY_OK : ASSAY_FAIL(error, ASSAY_INVALID, "--expect %.300s: the folder holds no YAML file", path);
    for (int i = 0; i < count; i++) {
        if (status == ASSAY_OK) status = load_file(assay_path_in(path, entries[i]->d_name).text, rules, error);
        free(entries[i]);
    }
    free(entries);
    return status;
}

assay_status assay_rules_load(const assay_texts *paths, assay_rules *rules, assay_error *error) {
    for (int i = 0; i < paths->count; i++) ASSAY_TRY(load_path(paths->item[i], rules, error));
    return ASSAY_OK;
}

void assay_rules_free(assay_rules *rules) {
    for (assay_expectations *e = rules->file; e < rules->file + rules->files; e++) {
        free((char *)e->path);
        assay_expectations_free(e);
    }
    free(rules->file);
    *rules = (assay_rules){0};
}

typedef struct {
    assay_report *report;
    assay_target *target;
    const char *path;     /* of the expectations */
    assay_result **by_id; /* so that a pattern's fixed start narrows the search */
    bool fails, undecided;
} gate;

__attribute__((format(printf, 3, 4))) static void add_line(const gate *g, json_t *lines, const char *format, ...) {
    char text[1024] = "";
    if (g->report->targets > 1) ASSAY_WRITE(text, "%s: ", g->target->label);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + strlen(text), sizeof text - strlen(text), format, arguments);
    va_end(arguments);
    json_array_append_new(lines, assay_json_text(text));
}

static bool applies(const gate *g, const assay_expectation *e) {
    for (const assay_option *when = e->when; when < e->when + e->when_count; when++) {
        const char *fact = strcasecmp(when->key, "backend") == 0 ? assay_json_at(g->target->run, "backend") : NULL,
                   *key;
        json_t *value;
        json_object_foreach (json_object_get(g->target->run, "environment"), key, value)
            if (strcasecmp(key, when->key) == 0) fact = json_string_value(value);
        if (!fact || fnmatch(when->value, fact, FNM_CASEFOLD) != 0) return false;
    }
    return true;
}

/* The next result whose id matches, from `*at`, which starts at -1. */
static assay_result *next_match(const gate *g, const char *pattern, int64_t *at) {
    const size_t fixed = strcspn(pattern, "*?[\\");
    if (*at < 0) {
        *at = 0;
        for (int64_t end = g->target->count, middle; *at < end;)
            if (strncmp(g->by_id[middle = (*at + end) / 2]->id, pattern, fixed) < 0) *at = middle + 1;
            else end = middle;
    }
    while (*at < g->target->count && strncmp(g->by_id[*at]->id, pattern, fixed) == 0)
        if (fnmatch(pattern, g->by_id[(*at)++]->id, 0) == 0) return g->by_id[*at - 1];
    return NULL;
}

static bool admits(const char *const *globs, const char *name) {
    for (const char *const *glob = globs; glob && *glob; glob++)
        if (fnmatch(*glob, name, 0) == 0) return true;
    return !globs;
}

static void apply_known(const gate *g, const assay_expectation *e) {
    int64_t mended = 0;
    const char *example = NULL;
    for (const char *const *pattern = e->patterns; *pattern; pattern++) {
        int64_t at = -1, passing = 0, failing = 0;
        for (assay_result *r; (r = next_match(g, *pattern, &at));) {
            if (!admits(e->variants, r->variant)) continue;
            passing += r->standing == ASSAY_PASSED;
            failing += r->standing == ASSAY_FAILED_CHECK || r->standing == ASSAY_KNOWN;
            if (r->standing != ASSAY_FAILED_CHECK || !admits(e->statuses, r->status) || !admits(e->checks, r->check))
                continue;
            r->standing = ASSAY_KNOWN;
            r->reason = e->reason;
        }
        if (passing > 0 && failing == 0 && mended++ == 0) example = *pattern;
    }
    char others[48] = "", variants[256] = "";
    for (const char *const *glob = e->variants; glob && *glob; glob++)
        ASSAY_APPEND(variants, "%s%s", glob == e->variants ? " on " : ", ", *glob);
    if (mended > 1) ASSAY_WRITE(others, ", as do %s more", assay_commas(mended - 1).text);
    if (mended)
        add_line(g, g->report->remarks, "%s:%d: known failure %s%s now passes%s", g->path, e->line, example, variants,
                 others);
}

static void apply_required(gate *g, const assay_expectation *e, bool is_whole) {
    for (const char *const *pattern = e->patterns; *pattern; pattern++) {
        int64_t at = -1, matched = 0, declined = 0;
        const assay_result *first = NULL;
        for (const assay_result *r; (r = next_match(g, *pattern, &at)); matched++)
            if (r->standing == ASSAY_NOT_TAKEN && declined++ == 0) first = r;
        if (first)
            add_line(g, g->report->objections, "%s:%d: %s is required, but %s of its cases %s unsupported; %s: %s",
                     g->path, e->line, *pattern, assay_commas(declined).text, declined == 1 ? "is" : "are", first->id,
                     first->detail);
        if (matched == 0 && is_whole)
            add_line(g, g->report->objections, "%s:%d: %s is required, but matches no case", g->path, e->line,
                     *pattern);
        g->fails |= first || (matched == 0 && is_whole);
    }
}

static int compare_ids(const void *a, const void *b) {
    return strcmp((*(assay_result *const *)a)->id, (*(assay_result *const *)b)->id);
}

static void apply_expectations(gate *g, const assay_rules *rules, bool is_whole) {
    if (rules->files == 0) return;
    g->by_id = malloc(((size_t)g->target->count + 1) * sizeof(void *));
    g->undecided |= !g->by_id;
    if (!g->by_id) return;
    for (int64_t i = 0; i < g->target->count; i++) g->by_id[i] = &g->target->result[i];
    qsort(g->by_id, (size_t)g->target->count, sizeof(void *), compare_ids);
    for (const assay_expectations *e = rules->file; e < rules->file + rules->files; e++) {
        g->path = e->path;
        for (int64_t i = 0; i < e->known_count; i++)
            if (applies(g, &e->known[i])) apply_known(g, &e->known[i]);
        for (int64_t i = 0; i < e->required_count; i++)
            if (applies(g, &e->required[i])) apply_required(g, &e->required[i], is_whole);
    }
    free(g->by_id);
}

/* Whether every selected case has its results, once. */
static bool check_whole(gate *g, bool stands_alone) {
    const assay_target *t = g->target;
    json_t *objections = g->report->objections;
    const size_t before = json_array_size(objections);
    char missing[200] = "", repeated[200] = "";
    for (int64_t i = 0; i < t->shards; i++) {
        if (t->shard_reads[i] == 0 && !stands_alone) ASSAY_APPEND(missing, " %lld", (long long)i + 1);
        if (t->shard_reads[i] > 1) ASSAY_APPEND(repeated, " %lld", (long long)i + 1);
    }
    if (missing[0])
        add_line(
            g, objections,
            "of %lld shards, these are missing:%s (shards must share their backend, environment, seed and selection)",
            (long long)t->shards, missing);
    if (repeated[0])
        add_line(g, objections, "of %lld shards, these are given more than once:%s", (long long)t->shards, repeated);
    int64_t cases = 0;
    for (int64_t i = 0; i < t->count; i++) cases += i == 0 || t->result[i].number != t->result[i - 1].number;
    if (cases != t->cases)
        add_line(g, objections, "%s cases have their results twice", assay_commas(t->cases - cases).text);
    else if (cases != t->expected_cases)
        add_line(g, objections, "the run is unfinished: %s of %s cases have results; `assay run --resume` finishes it",
                 assay_commas(cases).text, assay_commas(t->expected_cases).text);
    g->undecided |= json_array_size(objections) > before;
    return json_array_size(objections) == before && !(stands_alone && t->shards > 1);
}

int assay_gate(assay_report *report, const assay_rules *rules) {
    gate g = {.report = report, .undecided = rules->broke_off};
    report->objections = json_array();
    report->remarks = json_array();
    if (rules->broke_off) json_array_append_new(report->objections, assay_json_text(rules->broke_off));
    for (g.target = report->target; g.target < report->target + report->targets; g.target++) {
        apply_expectations(&g, rules, check_whole(&g, rules->stands_alone));
        int64_t count[ASSAY_STANDINGS] = {0};
        for (int64_t i = 0; i < g.target->count; i++) count[g.target->result[i].standing]++;
        const bool is_empty = count[ASSAY_PASSED] + count[ASSAY_FAILED_CHECK] + count[ASSAY_KNOWN] == 0;
        if (is_empty) add_line(&g, report->objections, "nothing was checked");
        if (count[ASSAY_NOT_RUN])
            add_line(&g, report->objections, "%s result%s skipped", assay_commas(count[ASSAY_NOT_RUN]).text,
                     count[ASSAY_NOT_RUN] == 1 ? " was" : "s were");
        g.fails |= count[ASSAY_FAILED_CHECK] > 0;
        g.undecided |= is_empty || count[ASSAY_NOT_RUN] > 0;
    }
    g.fails &= !rules->broke_off;
    report->verdict = g.fails ? "does not conform" : g.undecided ? "no verdict" : "conforms";
    return g.fails ? ASSAY_EXIT_FAILS : g.undecided ? ASSAY_EXIT_NO_VERDICT : ASSAY_EXIT_CONFORMS;
}

typedef struct {
    const char *name;
    void (*write)(const assay_report *report, FILE *to);
    const assay_report *report;
} view;

static void write_view(const void *context, FILE *to) {
    ((const view *)context)->write(((const view *)context)->report, to);
}

int assay_publish(assay_report *report, const assay_rules *rules, const char *folder) {
    const int code = assay_gate(report, rules);
    const view views[] = {{"report.md", assay_write_markdown, report},
                          {"junit.xml", assay_write_junit, report},
                          {"report.html", assay_write_html, report},
                          {0}};
    assay_error error;
    assay_status status = assay_make_folder(folder, &error);
    for (const view *v = views; v->name && status == ASSAY_OK; v++)
        status = assay_replace_file(folder, v->name, write_view, v, &error);
    /* Last, so that a reader who closes the pipe costs no file. */
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    assay_write_terminal(
        report, isatty(STDOUT_FILENO) && !(no_colour && no_colour[0]) && !(terminal && strcmp(terminal, "dumb") == 0),
        stdout);
    if (status != ASSAY_OK) return assay_complain(status, &error);
    fputs("reports: ", stdout);
    assay_escape(folder, ASSAY_AS_TERMINAL, stdout);
    fputc('\n', stdout);
    return code;
}
