/* Counts what the PML is given of a device's memory. For the mock device, it stands in for a PML that can reach it. */
#ifndef SIMX_TESTS_PML_WATCH_H
#define SIMX_TESTS_PML_WATCH_H
/* NOLINTBEGIN(modernize-*): this is C */

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Messages that a rank sends to itself are copies, and the rest are bytes. */
typedef struct pml_log {
    size_t sent, received, shortest_send, copies;
} pml_log;
extern pml_log pml_traffic;

void watch_pml(bool (*is_on_device)(const void* address));

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */
#endif
