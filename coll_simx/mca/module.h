/* What simx attaches to a communicator. */
#ifndef SIMX_MCA_MODULE_H
#define SIMX_MCA_MODULE_H

#include "mca/state.h"

struct simx_network {
    ompi_communicator_t* comm;
    ompi_communicator_t* local; /* reaches the own group: `comm`, or an intercommunicator's hidden one */
    int local_size;
    bool has_strays;
};

/* The communicators that Open MPI is building from this one. */
typedef struct simx_construction {
    opal_atomic_lock_t lock;
    const void* current; /* names the one whose calls may run */
    struct simx_chain* waiting;
} simx_construction;

typedef struct simx_module {
    mca_coll_base_module_t super;
    simx_network network;
    simx_communicator* core;
    int rank, peers; /* `peers` is the size of the group that blocks are exchanged with */
    bool inter;
    bool alone; /* one rank, whose calls nobody observes */
    unsigned calls;
    simx_forced forced[SIMX_COLLECTIVE_COUNT];
    simx_neighbors* neighbors; /* read on first use: the topology is attached after the module */
    simx_type* types;          /* room to describe the datatypes of a `w` call */
    size_t type_count;
    simx_construction construction;
    struct simx_below* below; /* null unless a rule may leave calls */
} simx_module;

/* These return null without memory. */
const simx_neighbors* simx_read_neighbors(simx_module* module);
simx_type* simx_room_for_types(simx_module* module, size_t count);

/* A call that never waits never enters Open MPI's progress loop, so a loop of those would starve all other traffic. */
static inline void simx_share_progress(simx_module* module) {
    const unsigned calls = __atomic_load_n(&module->calls, __ATOMIC_RELAXED) + 1; /* threads may lose a count */
    __atomic_store_n(&module->calls, calls, __ATOMIC_RELAXED);
    if (OPAL_UNLIKELY(calls % 64 == 0) && (module->peers > 1 || module->inter)) opal_progress();
}

#endif
