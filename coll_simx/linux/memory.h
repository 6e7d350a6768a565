/* Shared memory and other processes' memory, as Linux offers them. Nothing here keeps a descriptor or changes errno. */
#ifndef SIMX_LINUX_MEMORY_H
#define SIMX_LINUX_MEMORY_H
/* NOLINTBEGIN(modernize-*): this is C */

#include "simx/host.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What other processes need to find a pool and its owner. */
typedef struct simx_pool_id {
    uint64_t secret; /* stands at the start of the pool, and in the owner's private memory at `secret_address` */
    uint64_t secret_address, size, ipc_namespace;
    int32_t process;
    int32_t segment; /* of System V, or -1 for a file */
} simx_pool_id;

enum { SIMX_PATH_SIZE = 40 };
void simx_pool_path(const simx_pool_id* id, char path[SIMX_PATH_SIZE]);

/* Both return the mapping, or null. `id` must stay where it is. A file loses its name once the other `processes` have
 * all attached, or in simx_unlink_pool. */
void* simx_create_pool(size_t size, int processes, simx_pool_id* id);
void* simx_attach_pool(const simx_pool_id* id);
void simx_unlink_pool(const simx_pool_id* id);

/* In another PID namespace, the owner's number names some other process. */
bool simx_can_reach_owner(const simx_pool_id* id);
bool simx_read_process(int process, void* here, uintptr_t there, size_t size);
bool simx_write_process(int process, const void* here, uintptr_t there, size_t size);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */
#endif
