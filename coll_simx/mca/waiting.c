/* How a blocking call lets the rest of MPI, and other processes, have their turn. */
#include <sched.h>

#include "mca/component.h"

static _Thread_local bool is_waiting;
static bool is_registered;

/* When ranks outnumber cores, Open MPI gives up the processor after a round of progress unless a callback reports work.
 * TCP reports none, so even the round that brings the awaited message would end that way. */
static int keep_processor(void) {
    return is_waiting;
}

void simx_host_wait(simx_host* host) {
    (void)host;
    if (!opal_progress_yield_when_idle) {
        opal_progress();
        return;
    }
    if (!__atomic_load_n(&is_registered, __ATOMIC_RELAXED)) {
        opal_progress_register(keep_processor); /* twice is harmless */
        __atomic_store_n(&is_registered, true, __ATOMIC_RELAXED);
    }
    const bool was_waiting = is_waiting;
    is_waiting = true;
    opal_progress();
    is_waiting = was_waiting;
}

void simx_host_yield(simx_host* host) {
    (void)host;
    sched_yield();
}

void simx_close_waiting(void) {
    if (is_registered) opal_progress_unregister(keep_processor);
    is_registered = false;
}
