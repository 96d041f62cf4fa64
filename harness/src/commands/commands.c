#include "commands.h"
#include "../supervisor/worker_main.h"
#include <assay/arithmetic.h>
#include <assay/text.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>

enum { JUDGES = ASSAY_TAKES_BACKEND | ASSAY_TAKES_SEED | ASSAY_TAKES_OUT };

static const assay_command commands[] = {
    {"run", "[PATH...]", "Judge a backend on cases, write the reports, and exit as a gate.",
     JUDGES | ASSAY_TAKES_SELECTION | ASSAY_TAKES_VARIANTS | ASSAY_TAKES_RUN | ASSAY_TAKES_EXPECT, 0, -1,
     assay_run_command},
    {"list", "[PATH...]", "Check case files, and print the expanded cases with their tensors.",
     ASSAY_TAKES_SELECTION | ASSAY_TAKES_JSON, 0, -1, assay_list_command},
    {"bench", "[PATH...]", "Time the reference, or a backend.",
     ASSAY_TAKES_SELECTION | ASSAY_TAKES_BACKEND | ASSAY_TAKES_VARIANTS | ASSAY_TAKES_JSON, 0, -1, assay_bench_command},
    {"report", "DIR...", "Merge shards, write the reports, and exit as a gate.", ASSAY_TAKES_OUT | ASSAY_TAKES_EXPECT,
     1, -1, assay_report_command},
    {"diff", "OLD NEW", "Say what got worse and better between two runs; exit 1 on worse.", 0, 2, 2,
     assay_diff_command},
    {"expect", "DIR...", "Print an expectation file that knows a run's failures.", 0, 1, -1, assay_expect_command},
    {"import", "FILE...", "Print other tools' cases as a case file.", 0, 1, -1, assay_import_command},
    {"export", "[PATH...]", "Write test vectors, for a machine that cannot run Assay.",
     ASSAY_TAKES_SELECTION | ASSAY_TAKES_DECLARE | ASSAY_TAKES_SEED | ASSAY_TAKES_OUT, 0, -1, assay_export_command},
    {"verify", "DIR", "Judge the outputs of exported vectors, write the reports, and exit as a gate.",
     ASSAY_TAKES_FILTER | ASSAY_TAKES_OUT | ASSAY_TAKES_EXPECT, 1, 1, assay_verify_command},
    {"repro", "RUN", "Write a folder for each fault of a run, to send to a maintainer.",
     ASSAY_TAKES_FILTER | ASSAY_TAKES_EXPECT | ASSAY_TAKES_OUT, 1, 1, assay_repro_command},
    {"hunt", "[PATH...]", "Search for faults, and shrink them to case files. PATH holds the cases that --expect names.",
     JUDGES | ASSAY_TAKES_HUNT | ASSAY_TAKES_EXPECT, 0, -1, assay_hunt_command},
    {"selftest", NULL, "Count detections and false alarms on seeded kernels.", ASSAY_TAKES_SEEDS | ASSAY_TAKES_SEED, 0,
     0, assay_selftest_command},
    {"backends", "[NAME...]", "Say which backends are usable here, and why the rest are not.", 0, 0, -1,
     assay_backends_command},
};

static void print_usage(FILE *to) {
    fputs("Usage: assay COMMAND [OPTION...]\nTells whether convolution and matmul kernels are right.\n\n", to);
    for (int i = 0; i < ASSAY_COUNT(commands); i++) fprintf(to, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\n`assay COMMAND --help` lists a command's options.\nExit codes: 0 conforms, 1 does not, 2 bad usage or "
          "input, 3 no verdict.\n",
          to);
}

static int run_command(const assay_command *command, int argc, char **argv) {
    /* argp reorders its arguments, and names the program after the first. */
    char **copy = calloc((size_t)argc + 1, sizeof *copy);
    if (!copy) return ASSAY_EXIT_NO_VERDICT;
    memcpy(copy, argv, (size_t)argc * sizeof *copy);
    char name[32];
    ASSAY_WRITE(name, "assay %s", command->name);
    copy[0] = name;
    assay_arguments arguments;
    assay_parse_arguments(command, argc, copy, &arguments);
    arguments.argv = argv;
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size then reads as a full disk does */
    int code = command->run(&arguments);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "assay: cannot write the output: %s\n", strerror(errno));
        if (code == ASSAY_EXIT_CONFORMS) code = ASSAY_EXIT_NO_VERDICT;
    }
    for (int i = 0; i < arguments.pool.option_count; i++) free((char *)arguments.options[i].key);
    free(copy);
    return code;
}

int assay_main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "";
    if (strcmp(name, "worker") == 0 && argc > 3) return assay_plugin_worker_main(argv[2], argc - 3, argv + 3);
    for (int i = 0; i < ASSAY_COUNT(commands); i++)
        if (strcmp(name, commands[i].name) == 0) return run_command(&commands[i], argc - 1, argv + 1);
    const bool wants_help = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0;
    if (strcmp(name, "--version") == 0) return puts("assay " ASSAY_VERSION) < 0;
    if (name[0] && !wants_help) fprintf(stderr, "assay: unknown command %s\n", name);
    print_usage(wants_help ? stdout : stderr);
    return wants_help ? 0 : ASSAY_EXIT_USAGE;
}
