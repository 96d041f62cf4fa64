/* Two runs, case by case, variant by variant and check by check. */
#include "result.h"
#include <assay/arithmetic.h>
#include <assay/text.h>
#include <stdlib.h>

/* Everything that got worse is named, and the first few are explained. */
enum { MOST_EXPLAINED = 10, MOST_BETTER = 20 };

typedef enum {
    NEW_FAILURE,
    NOT_SUPPORTED,
    NOT_RUN,
    NOT_JUDGED,
    CHECK_NOT_RUN,
    WEAKENED,
    FIXED,
    NOW_PASSING,
    STRENGTHENED,
    CHANGE_KINDS
} change_kind;

static const struct {
    const char *title;
    bool is_worse, shows_declarations;
} kinds[CHANGE_KINDS] = {
    [NEW_FAILURE] = {.title = "new failures", .is_worse = true},
    [NOT_SUPPORTED] = {.title = "cases no longer supported", .is_worse = true},
    [NOT_RUN] = {.title = "cases no longer run", .is_worse = true},
    [NOT_JUDGED] = {.title = "newly unjudged", .is_worse = true},
    [CHECK_NOT_RUN] = {.title = "checks no longer run", .is_worse = true},
    [WEAKENED] = {.title = "weakened declarations", .is_worse = true, .shows_declarations = true},
    [FIXED] = {.title = "failures gone"},
    [NOW_PASSING] = {.title = "cases newly passing"},
    [STRENGTHENED] = {.title = "strengthened declarations", .shows_declarations = true},
};

typedef struct {
    change_kind kind;
    const assay_result *then, *now; /* one of them may be NULL */
    bool of_whole_case;             /* its line names no variant */
    const char *check;              /* set if the change lies in one check */
    const char *detail;             /* in place of the result's own */
} change;

/* One walk over both runs counts the changes, and one more for each kind writes them. */
typedef struct {
    int64_t count[CHANGE_KINDS];
    change_kind written; /* CHANGE_KINDS for none */
    FILE *to;
} walk_state;

static void put(FILE *to, const char *before, const char *text) { assay_put(to, ASSAY_AS_TERMINAL, before, text, ""); }

static const char *state_of(const assay_result *r, const change *c) {
    if (!r) return "none";
    if (kinds[c->kind].shows_declarations) return r->declaration;
    if (!c->check || (assay_is_failure(r) && strcmp(r->check, c->check) == 0)) return r->status;
    const assay_check_result *check = assay_find_check(r, c->check);
    if (!check) return "none";
    return check->standing == ASSAY_NOT_RUN ? "not run" : check->status;
}

static void write_change(FILE *to, const change *c, bool explains) {
    const assay_result *r = c->now ? c->now : c->then;
    if (!r) return;
    put(to, "  ", r->id);
    if (r->variant[0] && !c->of_whole_case) put(to, " on ", r->variant);
    if (c->check) put(to, ", in ", c->check);
    put(to, ": ", state_of(c->then, c));
    put(to, " -> ", state_of(c->now, c));
    if (explains && c->now) {
        const char *detail = c->detail ? c->detail : c->now->detail;
        if (detail[0]) put(to, "\n    ", detail);
        if (c->now->repro[0]) put(to, "\n    ", c->now->repro);
    }
    fputc('\n', to);
}

static void note(walk_state *w, change c) {
    const int64_t earlier = w->count[c.kind];
    w->count[c.kind]++;
    const bool is_worse = kinds[c.kind].is_worse;
    if (c.kind != w->written || (!is_worse && earlier >= MOST_BETTER)) return;
    write_change(w->to, &c, is_worse && !kinds[c.kind].shows_declarations && earlier < MOST_EXPLAINED);
}

/* Format 1 kept one failure of each result, and put a failure in `special` behind wrong values on finite data. */
static bool format_1_rules_out(const assay_result *then, const assay_check_result *failure) {
    static const char *const finite_checks[] = {"signs", "wide", "cancel", "full", "real"};
    if (strcmp(then->check, "special") != 0 || strcmp(then->status, "wrong") != 0) return false;
    if (strcmp(failure->status, "wrong") != 0) return false;
    for (int i = 0; i < ASSAY_COUNT(finite_checks); i++)
        if (strcmp(failure->name, finite_checks[i]) == 0) return true;
    return false;
}

/* A stray access is graver than wrong values, but a result that has both shows both. */
static bool strayed_with_right_values(const assay_result *then) {
    for (int i = 0; i < then->check_count; i++)
        if (strcmp(then->checks[i].status, "wrong") == 0) return false;
    return strcmp(then->status, "memory") == 0;
}

/* Whether a result that failed did not yet fail in this check, or did so less gravely. Where it does not record its
 * checks, any failure up to the gravity of its own may have been there unseen. */
static bool is_new_failure(const assay_result *then, const assay_check_result *failure) {
    if (then->check_count == 0)
        return failure->gravity > assay_gravity_of(then->status) || format_1_rules_out(then, failure);
    if (strcmp(failure->status, "wrong") == 0 && strayed_with_right_values(then)) return true;
    if (strcmp(then->check, failure->name) == 0 && assay_gravity_of(then->status) >= failure->gravity) return false;
    const assay_check_result *before = assay_find_check(then, failure->name);
    return !before || before->gravity < failure->gravity;
}

/* Returns whether there is one. A result counts once, however many of its checks got worse. */
static bool note_new_failure(walk_state *w, const assay_result *then, const assay_result *now) {
    if (now->standing != ASSAY_FAILED_CHECK) return false;
    change c = {.kind = NEW_FAILURE, .then = then, .now = now};
    if (!then || then->standing != ASSAY_FAILED_CHECK) {
        note(w, c);
        return true;
    }
    assay_failures failures;
    assay_failures_of(now, &failures);
    for (const assay_check_result *failure = failures.item; failure < failures.item + failures.count; failure++) {
        if (!is_new_failure(then, failure)) continue;
        const bool shows_in_status = failure == failures.item && strcmp(then->status, now->status) != 0;
        if (!shows_in_status) c.check = failure->name;
        c.detail = failure->detail;
        note(w, c);
        return true;
    }
    return false;
}

static void note_lost_check(walk_state *w, const assay_result *then, const assay_result *now) {
    if (now->check_count == 0) return;
    for (const assay_check_result *before = then->checks; before < then->checks + then->check_count; before++) {
        if (before->standing == ASSAY_NOT_RUN) continue;
        const assay_check_result *after = assay_find_check(now, before->name);
        if (after && after->standing != ASSAY_NOT_RUN) continue;
        const char *why = after ? after->detail : "";
        note(w, (change){.kind = CHECK_NOT_RUN, .then = then, .now = now, .check = before->name, .detail = why});
        return;
    }
}

static void note_mended_check(walk_state *w, const assay_result *then, const assay_result *now) {
    assay_failures failures;
    assay_failures_of(then, &failures);
    for (int i = 0; i < failures.count; i++) {
        const assay_check_result *after = assay_find_check(now, failures.item[i].name);
        if (!after || after->standing != ASSAY_PASSED || strcmp(after->name, now->check) == 0) continue;
        note(w, (change){.kind = FIXED, .then = then, .now = now, .check = after->name});
        return;
    }
}

static void note_declarations(walk_state *w, const assay_result *then, const assay_result *now) {
    const assay_declared before = assay_declared_without_splits(then->declared);
    const assay_declared after = assay_declared_without_splits(now->declared);
    if (assay_declared_excess(&after, &before)) note(w, (change){.kind = WEAKENED, .then = then, .now = now});
    else if (assay_declared_excess(&before, &after)) note(w, (change){.kind = STRENGTHENED, .then = then, .now = now});
}

static int by_variant(const void *name, const void *result) {
    return strverscmp(name, ((const assay_result *)result)->variant);
}

static const assay_result *find_variant(assay_case_results c, const char *variant) {
    return c.count ? bsearch(variant, c.first, (size_t)c.count, sizeof *c.first, by_variant) : NULL;
}

static bool has(assay_case_results c, assay_standing standing) {
    for (int64_t i = 0; i < c.count; i++)
        if (c.first[i].standing == standing) return true;
    return false;
}

static bool was_tried(const assay_result *r) { return r && assay_was_tried(r->standing); }

static void compare_variant(walk_state *w, assay_case_results before, assay_case_results after,
                            const assay_result *now) {
    const assay_result *then = find_variant(before, now->variant);
    const bool newly_fails = note_new_failure(w, then, now);
    const bool newly_unjudged = now->standing == ASSAY_NOT_JUDGED && (!then || then->standing != ASSAY_NOT_JUDGED);
    if (newly_unjudged) note(w, (change){.kind = NOT_JUDGED, .then = then, .now = now});
    if (was_tried(then) && now->standing == ASSAY_NOT_RUN) note(w, (change){.kind = NOT_RUN, .then = then, .now = now});

    /* A library's one choice may change its name. */
    if (before.count == 1 && after.count == 1) then = before.first;
    if (!then || !was_tried(then) || !was_tried(now)) return;
    if (!newly_fails && !newly_unjudged) note_lost_check(w, then, now);
    note_declarations(w, then, now);
}

static void note_improvement(walk_state *w, const assay_result *then, const assay_result *now) {
    if (then->standing != ASSAY_FAILED_CHECK) return;
    if (!now || (now->standing == ASSAY_PASSED && now->check_count == 0)) {
        note(w, (change){.kind = FIXED, .then = then, .now = now});
    } else if (now->standing == ASSAY_PASSED) {
        /* A failure whose check no longer runs is hidden, not gone. */
        const assay_check_result *check = assay_find_check(now, then->check);
        if (!check || check->standing == ASSAY_PASSED) note(w, (change){.kind = FIXED, .then = then, .now = now});
    } else if (now->standing == ASSAY_FAILED_CHECK) {
        note_mended_check(w, then, now);
    }
}

static void compare_case(walk_state *w, assay_case_results before, assay_case_results after) {
    const bool was_judged = has(before, ASSAY_PASSED) || has(before, ASSAY_FAILED_CHECK);
    const bool is_tried = has(after, ASSAY_PASSED) || has(after, ASSAY_FAILED_CHECK) || has(after, ASSAY_NOT_JUDGED);
    change whole = {.then = before.first, .now = after.first};
    if (!is_tried && (was_judged || has(before, ASSAY_NOT_JUDGED))) {
        whole.kind = has(after, ASSAY_NOT_TAKEN) ? NOT_SUPPORTED : NOT_RUN;
        whole.of_whole_case = after.count == 0;
        note(w, whole);
        return;
    }
    if (!was_judged && has(after, ASSAY_PASSED) && !has(after, ASSAY_FAILED_CHECK) && !has(after, ASSAY_NOT_JUDGED)) {
        whole.kind = NOW_PASSING;
        whole.of_whole_case = true;
        note(w, whole);
    }
    for (int64_t i = 0; i < after.count; i++) compare_variant(w, before, after, &after.first[i]);
    for (int64_t i = 0; i < before.count; i++)
        note_improvement(w, &before.first[i], find_variant(after, before.first[i].variant));
}

/* The end of a list comes after every case. */
static int compare_ids(const assay_case_results *a, const assay_case_results *b) {
    if (!a->first) return 1;
    if (!b->first) return -1;
    return strcmp(a->first->id, b->first->id);
}

static walk_state walk(const assay_case_results *before, const assay_case_results *after, change_kind written,
                       FILE *to) {
    const assay_case_results absent = {0};
    walk_state w = {.written = written, .to = to};
    while (before->first || after->first) {
        const int order = compare_ids(before, after);
        compare_case(&w, order <= 0 ? *before : absent, order >= 0 ? *after : absent);
        if (order <= 0) before++;
        if (order >= 0) after++;
    }
    return w;
}

static int64_t write_changes(const assay_case_results *before, const assay_case_results *after, FILE *to) {
    const walk_state all = walk(before, after, CHANGE_KINDS, to);
    int64_t worse = 0;
    int64_t better = 0;
    for (change_kind kind = 0; kind < CHANGE_KINDS; kind++) {
        const int64_t count = all.count[kind];
        const bool is_worse = kinds[kind].is_worse;
        if (count == 0) continue;
        if (is_worse) worse += count;
        else better += count;
        fprintf(to, "%s: %s (%s)\n", is_worse ? "Worse" : "Better", kinds[kind].title, assay_commas(count).text);
        walk(before, after, kind, to);
        if (!is_worse && count > MOST_BETTER)
            fprintf(to, "  ... and %s more\n", assay_commas(count - MOST_BETTER).text);
    }
    fprintf(to, "%s worse, %s better\n", assay_commas(worse).text, assay_commas(better).text);
    return worse;
}

int64_t assay_write_diff(const assay_target *before, const assay_target *after, FILE *to) {
    int64_t count;
    assay_case_results *earlier = assay_list_cases(before, &count);
    assay_case_results *later = assay_list_cases(after, &count);
    const int64_t worse = earlier && later ? write_changes(earlier, later, to) : -1;
    free(earlier);
    free(later);
    return worse;
}
