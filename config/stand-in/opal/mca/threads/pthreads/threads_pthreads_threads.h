/* Debian leaves this header out, and threads.h declares a function that it must define. */
#include <sched.h>

static inline void opal_thread_yield(void) {
    sched_yield();
}
