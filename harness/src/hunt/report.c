#include "report.h"
#include "../paths.h"
#include "traits.h"
#include <assay/results.h>
#include <assay/text.h>
#include <unistd.h>

typedef struct {
    char text[32];
} file_name;

static file_name name_of(int fault) {
    file_name name;
    ASSAY_WRITE(name.text, "fault-%d.yaml", fault);
    return name;
}

bool assay_holds_faults(const char *folder) { return access(assay_path_in(folder, name_of(1).text).text, F_OK) == 0; }

/* It has room for every family and every trait. */
typedef struct {
    char text[ASSAY_MAX_FAMILIES * (sizeof(assay_variant_glob) + 2) + 4096];
} description;

static void describe(const assay_symptom *s, description *to) {
    const assay_case_spec *spec = &s->smallest.failing.spec;
    const assay_failure *failure = &s->smallest.failure;
    ASSAY_WRITE(to->text, "%s in %s %s: %s, on ", assay_outcome_name(failure->outcome), assay_case_op_name(spec->op),
                assay_direction_name(assay_spec_op(spec), spec->direction), failure->cause);
    for (int i = 0; i < s->families; i++) ASSAY_APPEND(to->text, "%s%s", i > 0 ? ", " : "", s->family[i].text);
    if (s->has_more_families) ASSAY_APPEND(to->text, " and others");
    const char *separator = "; only when";
    for (int trait = 0; trait < assay_trait_count(); trait++) {
        if (!(s->needs >> trait & 1)) continue;
        ASSAY_APPEND(to->text, "%s %s", separator, assay_trait_text(trait));
        separator = " and";
    }
    if (!s->is_confirmed) ASSAY_APPEND(to->text, "; not repeated in a fresh worker");
}

static void write_comment(const char *text, FILE *to) {
    fputs("  # ", to);
    assay_escape(text, ASSAY_AS_QUOTED, to);
    fputc('\n', to);
}

typedef struct {
    const assay_faults *all;
    int fault;
    bool *is_whole;
} fault_file;

static void write_cases(const void *context, FILE *to) {
    const fault_file *file = context;
    int cases = 0;
    fputs("cases:\n", to);
    for (const assay_symptom *s = file->all->symptom; s < file->all->symptom + file->all->symptoms; s++) {
        if (s->fault != file->fault) continue;
        description described;
        describe(s, &described);
        write_comment(described.text, to);
        write_comment(s->smallest.failure.detail, to);
        cases++;
        fprintf(to, "  - {name: %s-%d, ", assay_outcome_name(s->smallest.failure.outcome), cases);
        if (!assay_write_hunt_case(&s->smallest.failing, to)) *file->is_whole = false;
        fputs("}\n", to);
    }
}

assay_status assay_write_fault(const assay_faults *all, int fault, const char *folder, assay_error *error) {
    bool is_whole = true;
    const fault_file file = {all, fault, &is_whole};
    ASSAY_TRY(assay_replace_file(folder, name_of(fault).text, write_cases, &file, error));
    return is_whole ? ASSAY_OK : ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of memory in %s", name_of(fault).text);
}

static void print_symptom(const assay_symptom *s) {
    description described;
    describe(s, &described);
    assay_escape(described.text, ASSAY_AS_TERMINAL, stdout);
    printf(" (seen %s time%s, first after %.0f s%s)\n      ", assay_commas(s->sightings).text,
           assay_plural(s->sightings), s->first_seen,
           s->is_confirmed && !s->is_shrunk ? "; time ran out before it was smallest" : "");
    assay_escape(s->smallest.variant, ASSAY_AS_TERMINAL, stdout);
    fputs(": ", stdout);
    assay_escape(s->smallest.failure.detail, ASSAY_AS_TERMINAL, stdout);
}

/* It names the variant, because a run would give a retuned one fewer checks, and an extra one none. */
static void print_command(const assay_symptom *s, const char *folder, const assay_arguments *arguments) {
    fputs("\n      ", stdout);
    assay_write_backend_words(arguments, stdout);
    const bool has_name = s->smallest.variant[0] && strcmp(s->smallest.failure.check, "variant") != 0;
    fputs(" --variants ", stdout);
    assay_escape(has_name ? assay_glob_of(s->smallest.variant).text : "all", ASSAY_AS_SHELL_WORD, stdout);
    putchar(' ');
    assay_escape(assay_path_in(folder, name_of(s->fault).text).text, ASSAY_AS_SHELL_WORD, stdout);
}

/* One line for each entry, however many symptoms it knows. */
static void print_expected(const assay_faults *all, const assay_known *known) {
    bool has_printed = false;
    for (int64_t i = 0; i < known->count; i++) {
        int64_t sightings = 0;
        for (const assay_symptom *s = all->symptom; s < all->symptom + all->symptoms; s++)
            if (s->expected == known->entry[i]) sightings += s->sightings;
        if (sightings == 0) continue;
        printf("Known, and seen %s time%s: ", assay_commas(sightings).text, assay_plural(sightings));
        const char *reason = known->entry[i]->reason;
        assay_escape(reason[0] ? reason : known->entry[i]->patterns[0], ASSAY_AS_TERMINAL, stdout);
        putchar('\n');
        has_printed = true;
    }
    if (has_printed) putchar('\n');
}

void assay_print_faults(const assay_faults *all, const assay_known *known, const char *folder,
                        const assay_arguments *arguments) {
    for (int fault = 1; fault <= all->faults; fault++) {
        printf("%d. ", fault);
        const assay_symptom *last = NULL;
        for (const assay_symptom *s = all->symptom; s < all->symptom + all->symptoms; s++) {
            if (s->fault != fault) continue;
            if (last && strcmp(last->smallest.variant, s->smallest.variant) != 0)
                print_command(last, folder, arguments);
            if (last) fputs("\n   also ", stdout);
            print_symptom(s);
            last = s;
        }
        if (last) print_command(last, folder, arguments);
        fputs("\n\n", stdout);
    }
    print_expected(all, known);
    if (all->unlisted)
        printf("%s more finding%s past the limit of %d symptoms.\n\n", assay_commas(all->unlisted).text,
               all->unlisted == 1 ? " is" : "s are", ASSAY_MAX_SYMPTOMS);
}
