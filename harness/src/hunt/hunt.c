/* `assay hunt`: its options, its summary and its exit code. */
#include "../commands/commands.h"
#include "../supervisor/signals.h"
#include "report.h"
#include "search.h"
#include <assay/clock.h>
#include <assay/results.h>
#include <assay/text.h>
#include <stdlib.h>
#include <strings.h>

enum { USUAL_SECONDS = 60, USUAL_TIMEOUT = 10 };
static const double usual_flops = 5e7;

static assay_status read_op(const char *name, assay_op *op, assay_error *error) {
    char known[128] = "";
    for (*op = 0; assay_op_name(*op); ++*op) {
        if (strcasecmp(name, assay_op_name(*op)) == 0) return ASSAY_OK;
        ASSAY_APPEND(known, "%s%s", known[0] ? " or " : "", assay_op_name(*op));
    }
    return ASSAY_FAIL(error, ASSAY_INVALID, "--op %.100s: it must be %s", name, known);
}

static assay_status read_limits(const assay_arguments *a, assay_hunt_limits *limits, assay_error *error) {
    limits->flops = a->selection.max_gflop > 0 ? a->selection.max_gflop * 1e9 : usual_flops;
    limits->ops = a->ops.count ? 0 : ~0U;
    for (const char *const *name = a->ops.item; *name; name++) {
        assay_op op;
        ASSAY_TRY(read_op(*name, &op, error));
        limits->ops |= 1U << op;
    }
    limits->dtypes = a->dtypes.count ? 0 : ~0U;
    for (const char *const *name = a->dtypes.item; *name; name++) {
        assay_dtype dtype;
        if (!assay_dtype_parse(*name, &dtype))
            return ASSAY_FAIL(error, ASSAY_INVALID, "--dtype %.100s: Assay has no such dtype", *name);
        limits->dtypes |= 1U << dtype;
    }
    return ASSAY_OK;
}

static assay_status make_folder(const char *given, assay_path *folder, assay_error *error) {
    enum { ROOM_FOR_A_NAME = 32 };
    if (!given) return assay_make_new_folder("hunt", folder, error);
    if (strlen(given) + ROOM_FOR_A_NAME > sizeof folder->text)
        return ASSAY_FAIL(error, ASSAY_INVALID, "--out %.100s...: the path is too long", given);
    if (assay_holds_faults(given))
        return ASSAY_FAIL(error, ASSAY_INVALID, "%.300s already holds a hunt's faults; give another --out", given);
    ASSAY_WRITE(folder->text, "%s", given);
    return assay_make_folder(given, error);
}

static assay_status run_hunt(assay_hunt *hunt, assay_arguments *a, assay_path *backend, assay_error *error) {
    hunt->settings = a->settings;
    hunt->variants = a->variants;
    hunt->seconds = a->seconds > 0 ? a->seconds : USUAL_SECONDS;
    if (a->pool.timeout < 0) a->pool.timeout = USUAL_TIMEOUT;
    hunt->setup = &a->pool;
    hunt->families = json_object();
    if (!hunt->families) return ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of memory");
    ASSAY_TRY(read_limits(a, &hunt->limits, error));
    ASSAY_TRY(assay_known_load(&hunt->known, a, error));
    ASSAY_TRY(make_folder(a->out, &hunt->folder, error));
    ASSAY_TRY(assay_open_backend(a, backend, &hunt->pool, error));
    ASSAY_TRY(assay_known_select(&hunt->known, hunt->pool, error));
    if (!a->pool.in_process) assay_heed_signals();
    return assay_search(hunt, error);
}

static void print_unjudged(const assay_hunt *hunt) {
    const assay_suspect *first = &hunt->first_unjudged;
    printf("%s verdict%s unjudged, which is no pass. The first is of ", assay_commas(hunt->unjudged).text,
           hunt->unjudged == 1 ? " is" : "s are");
    assay_escape(first->variant, ASSAY_AS_TERMINAL, stdout);
    fputs(" on {", stdout);
    assay_write_hunt_case(&first->failing, stdout);
    fputs("}:\n      ", stdout);
    assay_escape(first->failure.detail, ASSAY_AS_TERMINAL, stdout);
    fputs("\n\n", stdout);
}

/* The first family of variants that was skipped every time; NULL if there is none. */
static const char *find_skipped_family(const assay_hunt *hunt) {
    const char *family;
    const json_t *state;
    json_object_foreach (hunt->families, family, state) {
        if (json_is_string(state)) return family;
    }
    return NULL;
}

static void print_skipped(const assay_hunt *hunt) {
    const char *family = find_skipped_family(hunt);
    if (!family) return;
    assay_escape(family, ASSAY_AS_TERMINAL, stdout);
    fputs(" was skipped every time, which is no pass:\n      ", stdout);
    assay_escape(json_string_value(json_object_get(hunt->families, family)), ASSAY_AS_TERMINAL, stdout);
    fputs("\n\n", stdout);
}

static void print_summary(const assay_hunt *hunt, const assay_arguments *arguments) {
    assay_print_faults(&hunt->found, &hunt->known, hunt->folder.text, arguments);
    if (hunt->unjudged) print_unjudged(hunt);
    print_skipped(hunt);
    const int confirmed = assay_confirmed_faults(&hunt->found);
    const double seconds = assay_seconds_since(hunt->started);
    printf("%d fault%s, and %d that a fresh worker did not confirm.\n", confirmed, assay_plural(confirmed),
           hunt->found.faults - confirmed);
    printf("%s problem%s, of which the backend declined %s.\n", assay_commas(hunt->problems).text,
           assay_plural(hunt->problems), assay_commas(hunt->declined).text);
    printf("%s verified executions in %.0f s, %.0f s of it searching: %s executions a second.\n",
           assay_commas(hunt->executions).text, seconds, hunt->seconds_searching,
           assay_commas((int64_t)((double)hunt->executions / seconds)).text);
}

static int exit_code_of(const assay_hunt *hunt) {
    if (hunt->found.faults || hunt->found.unlisted) return ASSAY_EXIT_FAILS;
    return hunt->unjudged || find_skipped_family(hunt) ? ASSAY_EXIT_NO_VERDICT : ASSAY_EXIT_CONFORMS;
}

int assay_hunt_command(assay_arguments *arguments) {
    assay_error error;
    assay_hunt *hunt = calloc(1, sizeof *hunt);
    if (!hunt) return assay_complain(ASSAY_FAIL(&error, ASSAY_NO_MEMORY, "out of memory"), &error);
    assay_path backend;
    const assay_status status = run_hunt(hunt, arguments, &backend, &error);
    if (hunt->problems) print_summary(hunt, arguments);
    if (hunt->examiner != hunt->pool) assay_pool_close(hunt->examiner);
    assay_pool_close(hunt->pool);
    const int code = status == ASSAY_OK ? exit_code_of(hunt) : assay_complain(status, &error);
    assay_known_free(&hunt->known);
    json_decref(hunt->families);
    free(hunt);
    assay_raise_noted_signal();
    return code;
}
