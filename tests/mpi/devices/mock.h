/* The mock device. Its memory is the host's, named by addresses at which any touch by the processor faults. */
#ifndef SIMX_TESTS_MOCK_H
#define SIMX_TESTS_MOCK_H
/* NOLINTBEGIN(modernize-*): this is C */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define MOCK_DISTANCE ((uintptr_t)1 << 54)

static inline bool mock_holds(const void* address) {
    return (uintptr_t)address / MOCK_DISTANCE == 1;
}

static inline void* mock_reach(const void* address) {
    return (void*)((uintptr_t)address - (mock_holds(address) ? MOCK_DISTANCE : 0));
}

/* Whatever makes the device known to Open MPI exports one of these as `mock_copies`. */
typedef struct mock_log {
    size_t count, shortest;
    size_t stores, loads_after_a_store; /* to the device, and from it */
    bool fail;
} mock_log;

/* Returns whether it has succeeded. */
static inline bool mock_copy(mock_log* log, void* to, const void* from, size_t size) {
    if (log->fail) return false;
    if (log->count++ == 0 || size < log->shortest) log->shortest = size;
    log->loads_after_a_store += mock_holds(from) && log->stores > 0;
    log->stores += mock_holds(to);
    memmove(mock_reach(to), mock_reach(from), size);
    return true;
}

/* NOLINTEND(modernize-*) */
#endif
