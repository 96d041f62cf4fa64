/* A folder for each fault, in the order of the reports. */
#include "../gate.h"
#include "../repro/fault.h"
#include "../repro/repeat.h"
#include "commands.h"
#include <assay/groups.h>
#include <assay/text.h>
#include <ctype.h>
#include <dirent.h>
#include <unistd.h>

typedef struct {
    const assay_arguments *arguments;
    assay_rules rules;
    assay_report report;
    assay_groups groups;
    assay_repeater repeater;
    int64_t faults, unrepeated;
} bundling;

static assay_status find_faults(bundling *b, assay_error *error) {
    const assay_target *t = b->report.target;
    bool any_matches = false;
    for (assay_result *r = t->result; r < t->result + t->count; r++) {
        if (assay_id_matches(r->id, b->arguments->filters.item)) any_matches = true;
        else r->standing = ASSAY_NOT_RUN;
    }
    if (!any_matches)
        return ASSAY_FAIL(error, ASSAY_FAILED, "none of the run's %s results is selected", assay_commas(t->count).text);
    b->groups = assay_gather(t);
    return b->groups.fault ? ASSAY_OK : ASSAY_FAIL(error, ASSAY_NO_MEMORY, "out of memory");
}

static assay_path folder_for(const bundling *b, const assay_result *r) {
    char name[96];
    ASSAY_WRITE(name, "%lld-%s-%s-%s", (long long)b->faults, r->status, r->op, r->direction);
    for (char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c)) *c = '-';
    return assay_path_in(b->arguments->out, name);
}

/* Tensors of a run that came out right would mislead. */
static void remove_tensors(const assay_fault *f) {
    DIR *folder = opendir(f->folder.text);
    if (!folder) return;
    for (const struct dirent *file = readdir(folder); file; file = readdir(folder))
        unlinkat(dirfd(folder), file->d_name, 0);
    closedir(folder);
}

static void print_fault(const assay_fault *f) {
    assay_escape(f->folder.text, ASSAY_AS_TERMINAL, stdout);
    fputs(": ", stdout);
    assay_escape(f->smallest->kind, ASSAY_AS_TERMINAL, stdout);
    printf(" (%s result%s)\n", assay_commas(f->count).text, assay_plural(f->count));
    if (f->kept) return;
    fputs("      no tensors: ", stdout);
    assay_escape(f->missing.message, ASSAY_AS_TERMINAL, stdout);
    putchar('\n');
}

static assay_status fill_folder(bundling *b, assay_fault *f, assay_repeat *repeat, assay_error *error) {
    ASSAY_TRY(assay_make_folder(f->folder.text, error));
    assay_status repeated = assay_repeat_open(repeat, f->smallest, &f->missing);
    f->c = repeat->failing;
    if (repeated == ASSAY_OK) repeated = assay_repeat_failure(&b->repeater, repeat, f->folder.text, &f->missing);
    if (repeated == ASSAY_OK) {
        f->kept = json_load_file(assay_path_in(f->folder.text, "problem.json").text, 0, NULL);
        assay_say(&f->missing, "the failure comes before any data is run");
    } else {
        remove_tensors(f);
        b->unrepeated++;
    }
    ASSAY_TRY(assay_write_program(f, error));
    return assay_write_fault_report(f, error);
}

static assay_status write_fault(bundling *b, const assay_group *group, assay_error *error) {
    b->faults++;
    assay_fault f = {
        .run = b->report.target->run, .result = group->result, .count = group->count, .smallest = group->example};
    f.folder = folder_for(b, f.smallest);
    assay_repeat repeat = {0};
    const assay_status status = fill_folder(b, &f, &repeat, error);
    if (status == ASSAY_OK) print_fault(&f);
    assay_repeat_close(&repeat);
    json_decref(f.kept);
    return status;
}

static assay_status write_faults(bundling *b, assay_error *error) {
    const assay_arguments *a = b->arguments;
    if (!a->out) return ASSAY_FAIL(error, ASSAY_INVALID, "repro needs --out, the folder for the faults' folders");
    ASSAY_TRY(assay_report_read(&b->report, a->operands[0], error));
    ASSAY_TRY(assay_rules_load(&a->expects, &b->rules, error));
    ASSAY_TRY(assay_rules_check_facts(&b->rules, b->report.target->run, error));
    assay_gate(&b->report, &b->rules);
    ASSAY_TRY(find_faults(b, error));
    ASSAY_TRY(assay_make_empty_folder(a->out, error));
    int64_t count;
    const assay_group *faults = assay_groups_standing_as(&b->groups, ASSAY_FAILED_CHECK, &count);
    for (int64_t i = 0; i < count; i++) ASSAY_TRY(write_fault(b, &faults[i], error));
    printf("%s fault%s\n", assay_commas(b->faults).text, assay_plural(b->faults));
    if (b->unrepeated == 0) return ASSAY_OK;
    return ASSAY_FAIL(error, ASSAY_FAILED, "%s of them could not be repeated here", assay_commas(b->unrepeated).text);
}

int assay_repro_command(assay_arguments *arguments) {
    bundling b = {.arguments = arguments};
    assay_error error;
    const assay_status status = write_faults(&b, &error);
    assay_repeater_close(&b.repeater);
    assay_groups_free(&b.groups);
    assay_report_free(&b.report);
    assay_rules_free(&b.rules);
    return status == ASSAY_OK ? ASSAY_EXIT_CONFORMS : assay_complain(status, &error);
}
