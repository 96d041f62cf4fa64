#include "tree.h"
#include <assay/arithmetic.h>
#include <assay/expectations.h>
#include <assay/judge.h>
#include <assay/reference.h>
#include <assay/text.h>
#include <ctype.h>

enum { CASE, WHEN, REASON, VARIANT, STATUS, CHECK, FIELDS };

static const char *failure_name(int number) {
    return number <= ASSAY_ERROR - ASSAY_WRONG ? assay_outcome_name((assay_outcome)(ASSAY_WRONG + number)) : NULL;
}

/* One or several of the words that `name` gives, up to its first NULL. */
static assay_status read_words(assay_arena **arena, const assay_node *node, const char *what, const char *(*name)(int),
                               const char *const **list, assay_error *error) {
    const char *names[16], **words = assay_arena_allocate(arena, (size_t)(assay_item_count(node) + 1) * sizeof(char *));
    ASSAY_NEED(words, error);
    int count = 0;
    while (count < ASSAY_COUNT(names) && (names[count] = name(count))) count++;
    for (int64_t i = 0; i < assay_item_count(node); i++) {
        int found;
        ASSAY_TRY(assay_read_word(assay_item(node, i), what, names, count, &found, error));
        words[i] = names[found];
    }
    *list = words;
    return ASSAY_OK;
}

/* One part of an id, from the direction on, as ids spell it. It never grows. */
static void respell_part(char *part, char *to, size_t size) {
    const size_t length = strlen(part);
    const bool is_order = length > 2 && strspn(part, "NGCKDHWZYXTULngckdhwzyxtul-*") == length && strpbrk(part, "Nn") &&
                          strpbrk(part, "Cc");
    for (char *c = part; *c; c++)
        if (is_order) *c = (char)toupper((unsigned char)*c);
        else if (strcasestr(part, "_major") || strcasestr(part, "channels_")) *c = (char)tolower((unsigned char)*c);
    while (*part) {
        const size_t word = strcspn(part, "-=");
        const char joint[2] = {part[word]};
        assay_dtype dtype;
        part[word] = '\0';
        assay_append(to, size, "%s%s", assay_dtype_parse(part, &dtype) ? assay_format_of(dtype)->name : part, joint);
        part += word + strlen(joint);
    }
}

/* A pattern may spell a dtype or layout as a case file may. Its first two parts, and all up to a direction, may be a
 * file's or a case's name, and stay. */
static const char *respell(assay_arena **arena, const char *pattern) {
    const size_t size = strlen(pattern) + 1;
    char *copy = assay_arena_copy(arena, pattern), *to = assay_arena_allocate(arena, size);
    if (!copy || !to) return NULL;
    int index = 0;
    for (char *part; (part = strsep(&copy, "/")); index++) {
        if (index < 2 || (copy && (strstr(copy, "forward") || strstr(copy, "backward"))))
            assay_append(to, size, "%s", part);
        else respell_part(part, to, size);
        if (copy) assay_append(to, size, "/");
    }
    return to;
}

static assay_status read_globs(assay_arena **arena, const assay_node *node, bool of_cases, const char *const **globs,
                               assay_error *error) {
    const char **patterns = assay_arena_allocate(arena, (size_t)(assay_item_count(node) + 1) * sizeof(char *));
    ASSAY_NEED(patterns, error);
    for (int64_t i = 0; i < assay_item_count(node); i++) {
        ASSAY_TRY(assay_read_text(assay_item(node, i), of_cases ? "a case's pattern" : "a variant's pattern",
                                  &patterns[i], error));
        if (of_cases) ASSAY_NEED(patterns[i] = respell(arena, patterns[i]), error);
    }
    *globs = patterns;
    return ASSAY_OK;
}

static assay_status read_when(assay_arena **arena, const assay_node *node, assay_expectation *e, assay_error *error) {
    if (node->kind != ASSAY_MAPPING)
        return ASSAY_REFUSE(node, error, "when must map facts, such as device, to patterns; it is %.60s",
                            assay_node_shown(node));
    assay_option *when = assay_arena_allocate(arena, (size_t)node->count * sizeof *when);
    ASSAY_NEED(when, error);
    for (int64_t i = 0; i < node->count; i++) {
        when[i].key = node->child[2 * i]->text;
        ASSAY_TRY(assay_read_text(node->child[2 * i + 1], when[i].key, &when[i].value, error));
    }
    e->when = when;
    e->when_count = (int)node->count;
    return ASSAY_OK;
}

static assay_status read_item(assay_arena **arena, const assay_node *node, bool known, assay_expectation *e,
                              assay_error *error) {
    static const char *const names[FIELDS] = {"case", "when", "reason", "variant", "status", "check"};
    const assay_node *field[FIELDS] = {0};
    e->line = node->line;
    if (!known && node->kind != ASSAY_MAPPING) return read_globs(arena, node, true, &e->patterns, error);
    ASSAY_TRY(assay_read_keys(node, "a known failure", names, known ? FIELDS : VARIANT, field, error));
    for (int i = 0; i < FIELDS; i++)
        if (field[i] && assay_item_count(field[i]) == 0)
            return ASSAY_REFUSE(field[i], error, "%s is an empty list, which nothing would match", names[i]);
    if (!field[CASE]) return ASSAY_REFUSE(node, error, "this entry needs the key case");
    ASSAY_TRY(read_globs(arena, field[CASE], true, &e->patterns, error));
    if (field[VARIANT]) ASSAY_TRY(read_globs(arena, field[VARIANT], false, &e->variants, error));
    if (field[REASON] && field[REASON]->kind > ASSAY_SCALAR)
        return ASSAY_REFUSE(field[REASON], error, "reason must be text, not %s; put it in quotes",
                            assay_node_shown(field[REASON]));
    e->reason = field[REASON] ? field[REASON]->text : "";
    if (field[STATUS]) ASSAY_TRY(read_words(arena, field[STATUS], "failing status", failure_name, &e->statuses, error));
    if (field[CHECK]) ASSAY_TRY(read_words(arena, field[CHECK], "check", assay_check_name, &e->checks, error));
    return field[WHEN] ? read_when(arena, field[WHEN], e, error) : ASSAY_OK;
}

static assay_status read_list(assay_arena **arena, const assay_node *node, bool known, assay_expectation **list,
                              int64_t *count, assay_error *error) {
    if (!node || node->kind == ASSAY_NULL) return ASSAY_OK;
    *list = assay_arena_allocate(arena, (size_t)assay_item_count(node) * sizeof **list);
    ASSAY_NEED(*list, error);
    for (; *count < assay_item_count(node); ++*count)
        ASSAY_TRY(read_item(arena, assay_item(node, *count), known, &(*list)[*count], error));
    return ASSAY_OK;
}

assay_status assay_expectations_load(const char *path, assay_expectations *e, assay_error *error) {
    *e = (assay_expectations){.path = path};
    const assay_node *root, *top[2] = {0};
    ASSAY_TRY(assay_read_tree(&e->memory, path, NULL, &root, error));
    ASSAY_TRY(assay_read_keys(root, "an expectation file", (const char *[]){"known", "require"}, 2, top, error));
    ASSAY_TRY(read_list(&e->memory, top[0], true, &e->known, &e->known_count, error));
    return read_list(&e->memory, top[1], false, &e->required, &e->required_count, error);
}

void assay_expectations_free(assay_expectations *expectations) {
    assay_arena_free(expectations->memory);
    *expectations = (assay_expectations){0};
}
