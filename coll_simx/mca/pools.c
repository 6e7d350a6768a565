#include "mca/pools.h"

#include "linux/memory.h"
#include "mca/exchange.h"
#include "mca/locality.h"

typedef struct neighbor {
    simx_pool_id pool; /* known once it is attached */
    int reachable;     /* 1, -1, or 0 until tried */
} neighbor;

static const char key[] = "coll.simx.pool";
static simx_pool_id own;
static neighbor* neighbors;

void* simx_host_pool_create(simx_host* host, size_t size) {
    neighbors = calloc(host->settings.neighbors, sizeof *neighbors);
    void* const mapping = neighbors ? simx_create_pool(size, host->settings.neighbors, &own) : NULL;
    if (!mapping) {
        own.size = 0;
        return NULL;
    }
    if (own.segment < 0) {
        char path[SIMX_PATH_SIZE];
        simx_pool_path(&own, path);
        compat_remove_after_job(path);
    }
    simx_publish(key, &own, sizeof own, false); /* failing that, the neighbours send messages */
    return mapping;
}

void* simx_host_pool_attach(simx_host* host, int number, size_t* size) {
    (void)host;
    simx_pool_id* const pool = &neighbors[number].pool;
    if (simx_look_up(key, simx_neighbor_name(number), pool, sizeof *pool) != SIMX_FOUND) return NULL;
    *size = pool->size;
    return simx_attach_pool(pool);
}

void simx_visit_named_pools(void) {
    if (own.size > 0 && own.segment < 0) simx_process_meet_all(simx_state.process);
}

void simx_close_pools(void) {
    if (own.size > 0) simx_unlink_pool(&own);
    own = (simx_pool_id){0};
    free(neighbors);
    neighbors = NULL;
}

static bool is_reachable(neighbor* peer) {
    int reachable = __atomic_load_n(&peer->reachable, __ATOMIC_RELAXED);
    if (reachable == 0) {
        reachable = simx_can_reach_owner(&peer->pool) ? 1 : -1;
        __atomic_store_n(&peer->reachable, reachable, __ATOMIC_RELAXED);
    }
    return reachable > 0;
}

bool simx_host_read_peer(simx_host* host, int number, void* here, uintptr_t there, size_t size) {
    (void)host;
    return is_reachable(&neighbors[number]) && simx_read_process(neighbors[number].pool.process, here, there, size);
}

bool simx_host_write_peer(simx_host* host, int number, const void* here, uintptr_t there, size_t size) {
    (void)host;
    return is_reachable(&neighbors[number]) && simx_write_process(neighbors[number].pool.process, here, there, size);
}
