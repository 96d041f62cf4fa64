/* Processes that share a device take turns at it. A GPU takes far longer to switch between two processes than to run a
 * small kernel, so a turn lasts for many runs. The turn is a lock on a file, which a process loses when it dies. */
#include "turns.h"
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Larger buffers are not kept while other processes may need the memory. */
enum { MOST_KEPT_BYTES = 1 << 28 };

enum { LEAST_ELEMENTS_OF_A_LARGE_PROBLEM = 1 << 19 };

void assay_judge_begin_sharing(assay_judge *judge, int lock_file) {
    judge->turn = (assay_turn){.is_shared = true, .lock_file = lock_file};
}

void assay_judge_end_sharing(assay_judge *judge) {
    if (!judge->turn.is_shared) return;
    assay_buffer_set *buffers = &judge->buffers;
    assay_buffers_trim(buffers, MOST_KEPT_BYTES);
    if (buffers->cache.mapped > MOST_KEPT_BYTES) assay_cache_free(&buffers->device, &buffers->cache);
    assay_end_turn(judge);
    judge->turn.is_shared = false;
}

static bool set_lock(const assay_turn *turn, short type) {
    return TEMP_FAILURE_RETRY(fcntl(turn->lock_file, F_SETLKW, &(struct flock){.l_type = type})) == 0;
}

static bool is_large(const assay_problem *problem) {
    for (assay_slot slot = 0; slot <= ASSAY_OUT; slot++)
        if (assay_elements(&problem->tensor[slot]) >= LEAST_ELEMENTS_OF_A_LARGE_PROBLEM) return true;
    return false;
}

/* On a large problem the host's work takes longer than a switch, so such problems share a turn. Turns only save time,
 * so a process that cannot have the lock goes on without it. */
void assay_await_turn(assay_judge *judge, const assay_problem *problem) {
    assay_turn *turn = &judge->turn;
    if (turn->is_shared && !turn->is_held) turn->is_held = set_lock(turn, is_large(problem) ? F_RDLCK : F_WRLCK);
}

void assay_end_turn(assay_judge *judge) {
    assay_turn *turn = &judge->turn;
    if (turn->is_held) turn->is_held = !set_lock(turn, F_UNLCK);
}
