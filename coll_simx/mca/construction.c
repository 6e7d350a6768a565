/* To build a communicator, Open MPI runs a chain of iallreduce calls on the parent (ompi/communicator/comm_cid.c): a
 * maximum and a minimum until the ranks agree on a context id, and then one more to begin its use. For MPI_Comm_idup
 * they come from the progress loop, so they fall among the program's calls, and among those of another chain,
 * differently on each rank. simx gives them a sequence of their own, and runs one chain after another. */
#include "mca/construction.h"

#include <dlfcn.h>

typedef struct simx_chain {
    simx_call* first_call;
    struct simx_chain* next;
} simx_chain;

typedef enum chain_link { NO_LINK, PROPOSAL, VOTE, ACTIVATION } chain_link;

/* Each works on neighbouring members of Open MPI's record of the chain. */
static chain_link link_of(const simx_call* call) {
    if (call->receive.count != 1 || call->receive.type.handle != MPI_INT) return NO_LINK;
    const simx_operator op = call->op.kind;
    if (call->in_place) return op == SIMX_MIN && COMPAT_CONSTRUCTION_ENDS_IN_PLACE ? ACTIVATION : NO_LINK;
    const intptr_t distance = (intptr_t)call->receive.base - (intptr_t)call->send.base;
    if (-distance == sizeof(int)) return op == SIMX_MAX ? PROPOSAL : NO_LINK;
    if (distance != sizeof(int)) return NO_LINK;
    return op == SIMX_MIN ? VOTE : op == SIMX_MAX && !COMPAT_CONSTRUCTION_ENDS_IN_PLACE ? ACTIVATION : NO_LINK;
}

/* A program's calls all come through MPI_Iallreduce, which may lie in a library apart from the internals. */
static bool lies_in_binding(const void* caller) {
    Dl_info place, internals;
    return !dladdr(caller, &place) || !dladdr((void*)ompi_comm_idup, &internals) ||
           place.dli_fbase != internals.dli_fbase || (place.dli_sname && strstr(place.dli_sname, "Iallreduce"));
}

/* Looking up a symbol is slow, and there are only a few callers. */
static bool is_binding(const void* caller) {
    enum { REMEMBERED = 8 };
    static uintptr_t known[REMEMBERED]; /* twice the address, and the answer */
    int slot = 0;
    for (uintptr_t entry; slot < REMEMBERED && (entry = __atomic_load_n(&known[slot], __ATOMIC_RELAXED)); ++slot)
        if (entry / 2 == (uintptr_t)caller) return entry % 2;
    const bool binding = lies_in_binding(caller);
    if (slot < REMEMBERED) __atomic_store_n(&known[slot], 2 * (uintptr_t)caller + binding, __ATOMIC_RELAXED);
    return binding;
}

/* Open MPI gives up where it has run out of context ids. */
static bool ends_chain(const simx_call* call) {
    return link_of(call) == ACTIVATION ||
           (link_of(call) == PROPOSAL && *(const unsigned*)call->send.base == mca_pml.pml_max_contextid);
}

/* Returns the first call of the next chain, which then has its turn. */
static simx_call* end_chain(simx_construction* construction) {
    opal_atomic_lock(&construction->lock);
    simx_chain* const next = construction->waiting;
    simx_call* const call = next ? next->first_call : NULL;
    construction->current = call ? call->receive.base : NULL;
    if (next) construction->waiting = next->next;
    opal_atomic_unlock(&construction->lock);
    free(next);
    return call;
}

/* Returns false if the call begins a chain that has to wait. */
static bool take_turn(simx_construction* construction, simx_call* call) {
    if (link_of(call) != PROPOSAL) return true;
    opal_atomic_lock(&construction->lock);
    if (!construction->current) construction->current = call->receive.base;
    const bool is_current = construction->current == call->receive.base;
    if (!is_current) {
        simx_chain** end = &construction->waiting;
        while (*end) end = &(*end)->next;
        *end = malloc(sizeof **end);
        if (!*end) simx_stop_job("out of memory for a communicator");
        **end = (simx_chain){call, NULL};
    }
    opal_atomic_unlock(&construction->lock);
    return is_current;
}

/* Behind another component, the caller is not known. A failure would leave a chain without its end. */
inline bool simx_builds_communicator(const simx_module* module, const simx_call* call, const void* caller) {
    return OPAL_UNLIKELY(link_of(call) != NO_LINK) &&
           module->network.comm->c_coll->coll_iallreduce_module == &module->super && !module->inter &&
           !compat_fault_tolerance_is_on() && !is_binding(caller);
}

int simx_begin_iallreduce(simx_module* module, simx_call* call, ompi_request_t** handle, const void* caller) {
    if (!simx_builds_communicator(module, call, caller)) return simx_begin_nonblocking(module, call, handle);

    simx_make_for_host(module, call, handle);
    if (!take_turn(&module->construction, call)) return OMPI_SUCCESS;
    while (call) {
        const bool ends = ends_chain(call);
        simx_begin_for_host(call);
        call = ends ? end_chain(&module->construction) : NULL;
    }
    return OMPI_SUCCESS;
}
