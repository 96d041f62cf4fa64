#include "spares.h"
#include <assay/arithmetic.h>
#include <assay/clock.h>
#include <sys/wait.h>

void assay_spares_start(assay_spares *spares, const assay_pool_setup *setup, int number, int count) {
    for (assay_spare *spare = spares->spare; spare < spares->spare + count && !spares->has_failed; spare++) {
        if (spare->process.pid) continue;
        spare->is_warm = false;
        spares->has_failed = assay_process_start(&spare->process, setup, number, NULL) != ASSAY_OK;
        /* Libraries load much of themselves at first use, so a spare runs something while it waits. */
        if (!spares->has_failed) assay_process_send(&spare->process, &(assay_request){.kind = ASSAY_RUN_TRIVIAL_CASE});
    }
}

void assay_spares_fill(assay_spares *spares, const assay_pool_setup *setup, int number) {
    if (spares->are_wanted)
        assay_spares_start(spares, setup, number, (int)assay_max(1, ASSAY_MAX_SPARES / setup->workers));
}

/* Reads what a spare has sent. False if it will never be of use. */
static bool update_spare(assay_spare *spare) {
    assay_message message;
    while (assay_process_receive(&spare->process, &message)) {
        if (message.kind != ASSAY_READY && message.kind != ASSAY_DONE) return false;
        if (message.kind == ASSAY_DONE) spare->is_warm = true;
    }
    if (assay_process_has_ended(&spare->process)) return false;
    return spare->is_warm || assay_seconds_since(spare->process.started) < ASSAY_START_SECONDS;
}

bool assay_spares_take(assay_spares *spares, assay_process *process) {
    for (assay_spare *spare = spares->spare; spare < spares->spare + ASSAY_MAX_SPARES; spare++) {
        if (!spare->process.pid) continue;
        if (!update_spare(spare)) {
            spares->has_failed = true;
            assay_spares_discard(spares, &spare->process);
        } else if (spare->is_warm) {
            assay_process_free(process);
            *process = spare->process;
            spare->process = (assay_process){0};
            return true;
        }
    }
    return false;
}

bool assay_spares_are_coming(const assay_spares *spares) {
    for (int i = 0; i < ASSAY_MAX_SPARES; i++)
        if (spares->spare[i].process.pid) return true;
    return false;
}

static void reap(pid_t *pid) {
    if (*pid) waitpid(*pid, NULL, 0);
    *pid = 0;
}

void assay_spares_discard(assay_spares *spares, assay_process *process) {
    if (!process->pid) return;
    pid_t *oldest = &spares->dying[spares->next_dying];
    spares->next_dying = (spares->next_dying + 1) % ASSAY_MAX_DYING;
    reap(oldest);
    *oldest = assay_process_kill(process);
}

void assay_spares_await_dying(assay_spares *spares) {
    for (int i = 0; i < ASSAY_MAX_DYING; i++) reap(&spares->dying[i]);
}

void assay_spares_clear(assay_spares *spares) {
    for (int i = 0; i < ASSAY_MAX_SPARES; i++) {
        assay_spares_discard(spares, &spares->spare[i].process);
        assay_process_free(&spares->spare[i].process);
    }
    assay_spares_await_dying(spares);
}
