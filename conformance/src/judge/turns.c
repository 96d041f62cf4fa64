/* Processes that share a device take turns at it. A GPU takes far longer to switch between two processes than to run a
 * small kernel, so a turn lasts for many runs. The turn is a lock on a file, which a process loses when it dies. */
#include "turns.h"
#include <errno.h>
#include <unistd.h>

/* Larger buffers are not kept while other processes may need the memory. */
enum { MOST_KEPT_BYTES = 1 << 28 };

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

/* Turns only save time, so a process that cannot have the lock goes on without it. */
void assay_await_turn(assay_judge *judge) {
    assay_turn *turn = &judge->turn;
    if (turn->is_shared && !turn->is_held) turn->is_held = TEMP_FAILURE_RETRY(lockf(turn->lock_file, F_LOCK, 0)) == 0;
}

void assay_end_turn(assay_judge *judge) {
    assay_turn *turn = &judge->turn;
    if (turn->is_held) turn->is_held = lockf(turn->lock_file, F_ULOCK, 0) != 0;
}
