#include "arguments.h"
#include <argp.h>
#include <assay/arithmetic.h>
#include <assay/text.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum {
    CASE = 256,
    FILTER,
    TAG,
    MASK,
    MAX_GFLOP,
    BACKEND,
    OPTION,
    TIMEOUT,
    JOBS,
    IN_PROCESS,
    VARIANTS,
    CHECKS,
    SHARD,
    RESUME,
    SEED,
    OUT,
    EXPECT,
    JSON,
    SECONDS,
    OP,
    DTYPE,
    SEEDS,
    DECLARE
};

static const struct {
    unsigned groups;
    const char *name;
    int key;
    const char *value, *help;
} options[] = {
    {ASSAY_TAKES_SELECTION, "case", CASE, "YAML", "one case as a flow mapping; may be repeated"},
    {ASSAY_TAKES_SELECTION | ASSAY_TAKES_FILTER, "filter", FILTER, "GLOB",
     "only cases whose id matches; may be repeated"},
    {ASSAY_TAKES_SELECTION, "tag", TAG, "TAG",
     "only cases with this tag, such as smoke, gate or huge; repeat it for any of several"},
    {ASSAY_TAKES_SELECTION, "mask", MASK, "BITS",
     "bit i keeps each file's i-th named case of each rank, from 0; decimal or hex, up to 64 bits"},
    {ASSAY_TAKES_SELECTION | ASSAY_TAKES_HUNT, "max-gflop", MAX_GFLOP, "N",
     "only cases of at most this much work (default: any, and in a hunt 0.05)"},
    {ASSAY_TAKES_BACKEND, "backend", BACKEND, "NAME|FILE",
     "a built-in backend, or with a / or a . in it, a plugin or a Python file (default: cudnn, and for bench the "
     "reference)"},
    {ASSAY_TAKES_BACKEND, "option", OPTION, "K=V", "for the backend; may be repeated"},
    {ASSAY_TAKES_BACKEND, "timeout", TIMEOUT, "S",
     "seconds for one call into the backend; 0 for no limit (default: 60, and 5 more for each GFLOP; in a hunt 10). "
     "Opening the backend may take 180, or S if that is more"},
    {ASSAY_TAKES_BACKEND | ASSAY_TAKES_SEEDS, "jobs", JOBS, "N",
     "worker processes, spread over the GPUs (at most 256; by default one GPU is used)"},
    {ASSAY_TAKES_VARIANTS, "in-process", IN_PROCESS, NULL,
     "run a plugin with no worker, for debuggers: a crash ends the run, and there is no timeout"},
    {ASSAY_TAKES_VARIANTS | ASSAY_TAKES_HUNT, "variants", VARIANTS, "WHICH",
     "first, prebuilt (default), all, an index or a glob"},
    {ASSAY_TAKES_RUN | ASSAY_TAKES_HUNT, "checks", CHECKS, "LIST",
     "some of signs,wide,cancel,full,real,special,range,stale,repeat,pages (default all); may be repeated"},
    {ASSAY_TAKES_RUN, "shard", SHARD, "I/N", "the I-th of N equal parts of the work, from 1; N is at most 1,000,000"},
    {ASSAY_TAKES_RUN, "resume", RESUME, NULL, "finish the run in --out"},
    {ASSAY_TAKES_DECLARE, "declare", DECLARE, "FIELD=VALUE",
     "how the kernel computes, if not strictly; may be repeated"},
    {ASSAY_TAKES_SEED, "seed", SEED, "N", "of the random numbers (default 0)"},
    {ASSAY_TAKES_OUT, "out", OUT, "DIR",
     "where to write. run, verify and hunt default to a new folder under assay-results/; report defaults to its one "
     "DIR, or to assay-results/report for several. export and repro need a new or empty folder, and only --resume "
     "takes one that holds a run"},
    {ASSAY_TAKES_EXPECT, "expect", EXPECT, "PATH",
     "known failures, required cases and caps: a file, or a folder for the YAML files directly in it; may be repeated"},
    {ASSAY_TAKES_JSON, "json", JSON, NULL, "print JSON Lines"},
    {ASSAY_TAKES_HUNT, "seconds", SECONDS, "S", "how long to hunt (default 60)"},
    {ASSAY_TAKES_HUNT, "op", OP, "OP", "only conv, or only matmul"},
    {ASSAY_TAKES_HUNT, "dtype", DTYPE, "DTYPE", "only this dtype; repeat it for operands that differ"},
    {ASSAY_TAKES_SEEDS, "seeds", SEEDS, "N", "seeds to try the right kernels on (default 20)"},
};

typedef struct {
    const assay_command *command;
    assay_arguments *arguments;
    bool has_variants;
    unsigned checks; /* all that have been named */
} parsing;

static const char *name_of(int key) {
    int i = 0;
    while (options[i].key != key) i++;
    return options[i].name;
}

__attribute__((format(printf, 2, 3))) static _Noreturn void refuse(const struct argp_state *state, const char *format,
                                                                   ...) {
    fprintf(stderr, "%s: ", state->name);
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    exit(ASSAY_EXIT_USAGE);
}

static uint64_t read_whole_number(struct argp_state *state, int key, const char *text, uint64_t least, uint64_t most) {
    char *end;
    errno = 0;
    const uint64_t value = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    if (!isdigit((unsigned char)text[0]) || *end || errno || value < least || value > most)
        refuse(state, "--%s %s: it must be a whole number from %llu to %llu", name_of(key), text,
               (unsigned long long)least, (unsigned long long)most);
    return value;
}

static double read_amount(struct argp_state *state, int key, const char *text, bool may_be_zero) {
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end || !isfinite(value) || value < 0 || (value == 0 && !may_be_zero))
        refuse(state, "--%s %s: it must be a number %s", name_of(key), text, may_be_zero ? "of 0 or more" : "above 0");
    return value;
}

static void add_text(struct argp_state *state, int key, assay_texts *texts, const char *text) {
    if (texts->count == ASSAY_MAX_REPEATS)
        refuse(state, "--%s is given more than the limit of %d times", name_of(key), ASSAY_MAX_REPEATS);
    texts->item[texts->count] = text;
    texts->count++;
}

static void read_option(struct argp_state *state, assay_arguments *a, const char *text) {
    const size_t length = strcspn(text, "=");
    if (length == 0 || !text[length]) refuse(state, "--option %s: it must be KEY=VALUE", text);
    if (a->pool.option_count == ASSAY_MAX_REPEATS)
        refuse(state, "--option is given more than the limit of %d times", ASSAY_MAX_REPEATS);
    a->options[a->pool.option_count] = (assay_option){strndup(text, length), text + length + 1};
    a->pool.option_count++;
}

static assay_variant_choice read_variants(struct argp_state *state, const char *text) {
    if (strcasecmp(text, "first") == 0) return (assay_variant_choice){.kind = ASSAY_FIRST};
    if (strcasecmp(text, "prebuilt") == 0) return (assay_variant_choice){.kind = ASSAY_PREBUILT};
    if (strcasecmp(text, "all") == 0 || strcmp(text, "-1") == 0) return (assay_variant_choice){.kind = ASSAY_ALL};
    const bool is_number = text[strspn(text, "-0123456789")] == '\0';
    if (is_number) {
        const uint64_t index = read_whole_number(state, VARIANTS, text, 0, INT32_MAX);
        return (assay_variant_choice){.kind = ASSAY_INDEX, .index = (int64_t)index};
    }
    assay_variant_choice choice = {.kind = ASSAY_GLOB};
    if (strlen(text) >= sizeof choice.glob)
        refuse(state, "--variants is longer than the limit of %zu bytes", sizeof choice.glob - 1);
    ASSAY_WRITE(choice.glob, "%s", text);
    return choice;
}

static bool is_word(const char *text, size_t length, const char *word) {
    return strlen(word) == length && strncasecmp(text, word, length) == 0;
}

/* The mask of the checks that the first `length` bytes name. */
static unsigned read_check(struct argp_state *state, const char *text, size_t length) {
    if (is_word(text, length, "all")) return ASSAY_ALL_CHECKS;
    char names[256] = "all";
    for (int i = 0; i < ASSAY_CHECKS; i++) {
        if (is_word(text, length, assay_check_name(i))) return 1U << i;
        ASSAY_APPEND(names, ", %s", assay_check_name(i));
    }
    refuse(state, "--checks: unknown check %.*s; the checks are %s", (int)length, text, names);
}

static unsigned read_checks(struct argp_state *state, const char *text) {
    static const char separators[] = ", ";
    unsigned checks = 0;
    text += strspn(text, separators);
    while (*text) {
        const size_t length = strcspn(text, separators);
        checks |= read_check(state, text, length);
        text += length;
        text += strspn(text, separators);
    }
    if (!checks) refuse(state, "--checks names no check");
    return checks;
}

static void read_shard(struct argp_state *state, assay_arguments *a, const char *text) {
    char *slash, *end = NULL;
    a->shard = strtoll(text, &slash, 10);
    a->shards = *slash == '/' ? strtoll(slash + 1, &end, 10) : 0;
    if (!end || *end || a->shard < 1 || a->shard > a->shards || a->shards > 1000000)
        refuse(state, "--shard %s: it must be I/N, with I from 1 to N, and N at most 1,000,000", text);
}

/* The rules that need all the arguments. */
static void check_combination(struct argp_state *state, const assay_command *command, const assay_arguments *a) {
    if (a->operand_count < command->fewest || (command->most >= 0 && a->operand_count > command->most))
        argp_error(state, "it takes %s", command->operands ? command->operands : "no operands");
    if (a->resume && !a->out) refuse(state, "--resume needs --out, the folder of the run to finish");
    if (a->pool.in_process && a->pool.workers > 1)
        refuse(state, "--in-process has no workers, so it cannot take --jobs");
    if (a->out && strlen(a->out) > PATH_MAX - NAME_MAX)
        refuse(state, "--out is longer than the limit of %d bytes", PATH_MAX - NAME_MAX);
    if (a->out && !a->out[0]) refuse(state, "--out is empty; it must name a folder");
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    parsing *p = state->input;
    assay_arguments *a = p->arguments;
    switch (key) {
    case CASE: add_text(state, key, &a->cases, text); break;
    case FILTER: add_text(state, key, &a->filters, text); break;
    case TAG: add_text(state, key, &a->tags, text); break;
    case OP: add_text(state, key, &a->ops, text); break;
    case DTYPE: add_text(state, key, &a->dtypes, text); break;
    case MASK:
        a->selection.mask = read_whole_number(state, key, text, 0, UINT64_MAX);
        a->selection.has_mask = true;
        break;
    case MAX_GFLOP: a->selection.max_gflop = read_amount(state, key, text, false); break;
    case BACKEND: a->backend = text; break;
    case OPTION: read_option(state, a, text); break;
    case TIMEOUT: a->pool.timeout = read_amount(state, key, text, true); break;
    case JOBS:
        a->pool.workers = (int)read_whole_number(state, key, text, 1, ASSAY_MAX_WORKERS);
        a->pool.may_share = false;
        break;
    case IN_PROCESS: a->pool.in_process = true; break;
    case VARIANTS:
        if (p->has_variants) refuse(state, "--variants is given twice; it takes one word, index or glob");
        p->has_variants = true;
        a->variants = read_variants(state, text);
        a->variants_text = text;
        break;
    case CHECKS:
        p->checks |= read_checks(state, text);
        a->settings.checks = p->checks;
        break;
    case SHARD: read_shard(state, a, text); break;
    case RESUME: a->resume = true; break;
    case SEED: a->settings.seed = read_whole_number(state, key, text, 0, INT64_MAX); break;
    case OUT: a->out = text; break;
    case EXPECT: add_text(state, key, &a->expects, text); break;
    case DECLARE: add_text(state, key, &a->declares, text); break;
    case JSON: a->json = true; break;
    case SECONDS: a->seconds = read_amount(state, key, text, false); break;
    case SEEDS: a->seeds = (int64_t)read_whole_number(state, key, text, 1, 1000000); break;
    case ARGP_KEY_ARGS:
        a->operands = state->argv + state->next;
        a->operand_count = state->argc - state->next;
        break;
    case ARGP_KEY_END: check_combination(state, p->command, a); break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

void assay_parse_arguments(const assay_command *command, int argc, char **argv, assay_arguments *a) {
    struct argp_option taken[ASSAY_COUNT(options) + 1] = {0};
    int count = 0;
    for (int i = 0; i < ASSAY_COUNT(options); i++) {
        if (!(options[i].groups & command->takes)) continue;
        taken[count] = (struct argp_option){
            .name = options[i].name, .key = options[i].key, .arg = options[i].value, .doc = options[i].help};
        count++;
    }
    *a = (assay_arguments){.selection = {.filters = a->filters.item, .tags = a->tags.item},
                           .settings.checks = ASSAY_ALL_CHECKS,
                           .variants_text = "prebuilt",
                           .pool = {.options = a->options, .workers = 1, .timeout = -1, .may_share = true},
                           .shard = 1,
                           .shards = 1};
    argp_err_exit_status = ASSAY_EXIT_USAGE;
    const struct argp parser = {
        .options = taken, .parser = parse_option, .args_doc = command->operands, .doc = command->summary};
    argp_parse(&parser, argc, argv, 0, NULL, &(parsing){.command = command, .arguments = a});
}
