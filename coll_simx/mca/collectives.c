/* Each collective describes its arguments once, for all three forms. Arguments that
 * do not matter on a rank may be garbage, and are never read. */
#include "mca/collectives.h"

#include "mca/below.h"
#include "mca/construction.h"
#include "mca/datatype.h"
#include "mca/devices.h"
#include "mca/tags.h"

typedef ompi_datatype_t* datatype;
#define INLINE static inline __attribute__((always_inline))

/* Like a description, this returns false without memory. */
INLINE bool begin(simx_call* call, simx_module* module, simx_collective collective) {
    call->collective = collective;
    call->root = 0;
    call->in_place = false;
    call->send.shape = call->receive.shape = SIMX_UNUSED;
    call->op.handle = NULL;
    call->neighbors = NULL;
    if (OPAL_UNLIKELY(module->inter)) module->network.local = module->network.comm->c_local_comm;
    if (!simx_has(collective, SIMX_NEIGHBORHOOD)) return true;
    call->neighbors = module->neighbors ? module->neighbors : simx_read_neighbors(module);
    return call->neighbors != NULL;
}

/* Returns false for MPI_IN_PLACE. */
INLINE bool place(simx_call* call, simx_buffer* buffer, simx_shape shape, const void* base) {
    if (base == MPI_IN_PLACE) {
        call->in_place = true;
        return false;
    }
    buffer->shape = shape;
    buffer->base = (void*)base;
    return true;
}

INLINE void regular(simx_call* call, simx_buffer* buffer, const void* base, compat_count count, datatype type) {
    if (!place(call, buffer, SIMX_REGULAR, base)) return;
    buffer->count = count;
    simx_describe_type(&buffer->type, type);
}

INLINE void varying(simx_call* call, simx_buffer* buffer, const void* base, compat_counts counts,
                    compat_displacements displacements, datatype type) {
    if (!place(call, buffer, call->collective == simx_reduce_scatter ? SIMX_COUNTED : SIMX_VARYING, base)) return;
    buffer->counts = COMPAT_COUNTS(counts);
    buffer->displacements = COMPAT_DISPLACEMENTS(displacements);
    simx_describe_type(&buffer->type, type);
}

static bool typed(simx_call* call, simx_module* module, simx_buffer* buffer, const void* base, compat_counts counts,
                  simx_numbers displacements, const datatype* types) {
    const int sources = call->neighbors ? call->neighbors->source_count : module->peers;
    const int destinations = call->neighbors ? call->neighbors->destination_count : module->peers;
    simx_type* const room = simx_room_for_types(module, (size_t)sources + destinations);
    if (!room) return false;
    if (!place(call, buffer, SIMX_TYPED, base)) return true;
    buffer->counts = COMPAT_COUNTS(counts);
    buffer->displacements = displacements;
    buffer->types = buffer == &call->send ? room + sources : room;
    for (int i = simx_block_count(module, call, buffer); i-- > 0;)
        simx_describe_type(&buffer->types[i], simx_number(&buffer->counts, i) > 0 ? types[i] : MPI_BYTE);
    return true;
}

typedef struct role {
    bool is_root, is_member; /* a member has a block or a vector of its own */
} role;

INLINE role rooted(simx_call* call, const simx_module* module, int root) {
    call->root = root == MPI_ROOT ? SIMX_ROOT_HERE : root == MPI_PROC_NULL ? SIMX_BYSTANDER : root;
    return (role){module->inter ? root == MPI_ROOT : root == module->rank, root >= 0};
}

/* Open MPI itself passes one buffer twice. */
INLINE const void* input(const void* in, const void* out) {
    return in == out ? MPI_IN_PLACE : in;
}

/* The parameters of each signature, and the same as arguments. A description returns false without memory. */

#define BARRIER_PARAMETERS
#define BARRIER_ARGUMENTS
INLINE bool describe_BARRIER(simx_call* call, simx_module* module) {
    (void)call, (void)module;
    return true;
}

#define BCAST_PARAMETERS void *buffer, compat_count count, datatype type, int root,
#define BCAST_ARGUMENTS buffer, count, type, root,
INLINE bool describe_BCAST(BCAST_PARAMETERS simx_call* call, simx_module* module) {
    const role role = rooted(call, module, root);
    if (role.is_root || role.is_member) regular(call, &call->receive, buffer, count, type);
    return true;
}

#define BLOCKS_PARAMETERS \
    const void *in, compat_count in_count, datatype in_type, void *out, compat_count out_count, datatype out_type,
#define BLOCKS_ARGUMENTS in, in_count, in_type, out, out_count, out_type,
INLINE bool describe_BLOCKS(BLOCKS_PARAMETERS simx_call* call, simx_module* module) {
    (void)module;
    regular(call, &call->send, in, in_count, in_type);
    regular(call, &call->receive, out, out_count, out_type);
    return true;
}

#define ROOTED_BLOCKS_PARAMETERS BLOCKS_PARAMETERS int root,
#define ROOTED_BLOCKS_ARGUMENTS BLOCKS_ARGUMENTS root,
INLINE bool describe_ROOTED_BLOCKS(ROOTED_BLOCKS_PARAMETERS simx_call* call, simx_module* module) {
    const role role = rooted(call, module, root);
    const bool gathers = call->collective == simx_gather;
    if (gathers ? role.is_member : role.is_root) regular(call, &call->send, in, in_count, in_type);
    if (gathers ? role.is_root : role.is_member) regular(call, &call->receive, out, out_count, out_type);
    return true;
}

#define ALLGATHERV_PARAMETERS                                                                 \
    const void *in, compat_count in_count, datatype in_type, void *out, compat_counts counts, \
        compat_displacements displacements, datatype out_type,
#define ALLGATHERV_ARGUMENTS in, in_count, in_type, out, counts, displacements, out_type,
INLINE bool describe_ALLGATHERV(ALLGATHERV_PARAMETERS simx_call* call, simx_module* module) {
    (void)module;
    regular(call, &call->send, in, in_count, in_type);
    varying(call, &call->receive, out, counts, displacements, out_type);
    return true;
}

#define GATHERV_PARAMETERS ALLGATHERV_PARAMETERS int root,
#define GATHERV_ARGUMENTS ALLGATHERV_ARGUMENTS root,
INLINE bool describe_GATHERV(GATHERV_PARAMETERS simx_call* call, simx_module* module) {
    const role role = rooted(call, module, root);
    if (role.is_member) regular(call, &call->send, in, in_count, in_type);
    if (role.is_root) varying(call, &call->receive, out, counts, displacements, out_type);
    return true;
}

#define SCATTERV_PARAMETERS                                                                                \
    const void *in, compat_counts counts, compat_displacements displacements, datatype in_type, void *out, \
        compat_count out_count, datatype out_type, int root,
#define SCATTERV_ARGUMENTS in, counts, displacements, in_type, out, out_count, out_type, root,
INLINE bool describe_SCATTERV(SCATTERV_PARAMETERS simx_call* call, simx_module* module) {
    const role role = rooted(call, module, root);
    if (role.is_root) varying(call, &call->send, in, counts, displacements, in_type);
    if (role.is_member) regular(call, &call->receive, out, out_count, out_type);
    return true;
}

#define ALLTOALLV_PARAMETERS                                                                                     \
    const void *in, compat_counts in_counts, compat_displacements in_displacements, datatype in_type, void *out, \
        compat_counts out_counts, compat_displacements out_displacements, datatype out_type,
#define ALLTOALLV_ARGUMENTS in, in_counts, in_displacements, in_type, out, out_counts, out_displacements, out_type,
INLINE bool describe_ALLTOALLV(ALLTOALLV_PARAMETERS simx_call* call, simx_module* module) {
    (void)module;
    varying(call, &call->send, in, in_counts, in_displacements, in_type);
    varying(call, &call->receive, out, out_counts, out_displacements, out_type);
    return true;
}

#define TYPED_PARAMETERS(displacements)                                                                           \
    const void *in, compat_counts in_counts, displacements in_displacements, const datatype *in_types, void *out, \
        compat_counts out_counts, displacements out_displacements, const datatype *out_types,
#define TYPED_ARGUMENTS in, in_counts, in_displacements, in_types, out, out_counts, out_displacements, out_types,
#define DESCRIBE_TYPED(signature)                                                                                   \
    INLINE bool describe_##signature(signature##_PARAMETERS simx_call* call, simx_module* module) {                 \
        return typed(call, module, &call->send, in, in_counts, COMPAT_DISPLACEMENTS(in_displacements), in_types) && \
               typed(call, module, &call->receive, out, out_counts, COMPAT_DISPLACEMENTS(out_displacements),        \
                     out_types);                                                                                    \
    }
#define ALLTOALLW_PARAMETERS TYPED_PARAMETERS(compat_displacements)
#define ALLTOALLW_ARGUMENTS TYPED_ARGUMENTS
#define NEIGHBOR_ALLTOALLW_PARAMETERS TYPED_PARAMETERS(compat_addresses)
#define NEIGHBOR_ALLTOALLW_ARGUMENTS TYPED_ARGUMENTS
DESCRIBE_TYPED(ALLTOALLW)
DESCRIBE_TYPED(NEIGHBOR_ALLTOALLW)

#define REDUCTION_PARAMETERS const void *in, void *out, compat_count count, datatype type, ompi_op_t *op,
#define REDUCTION_ARGUMENTS in, out, count, type, op,
INLINE bool describe_REDUCTION(REDUCTION_PARAMETERS simx_call* call, simx_module* module) {
    regular(call, &call->send, call->collective == simx_allreduce && !module->inter ? input(in, out) : in, count, type);
    regular(call, &call->receive, out, count, type);
    call->op = simx_describe_op(op, type);
    return true;
}

#define REDUCE_PARAMETERS REDUCTION_PARAMETERS int root,
#define REDUCE_ARGUMENTS REDUCTION_ARGUMENTS root,
INLINE bool describe_REDUCE(REDUCE_PARAMETERS simx_call* call, simx_module* module) {
    const role role = rooted(call, module, root);
    if (role.is_member) regular(call, &call->send, role.is_root ? input(in, out) : in, count, type);
    if (role.is_root) regular(call, &call->receive, out, count, type);
    call->op = role.is_root || role.is_member ? simx_describe_op(op, type) : (simx_op){0};
    return true;
}

#define REDUCE_SCATTER_PARAMETERS const void *in, void *out, compat_counts counts, datatype type, ompi_op_t *op,
#define REDUCE_SCATTER_ARGUMENTS in, out, counts, type, op,
INLINE bool describe_REDUCE_SCATTER(REDUCE_SCATTER_PARAMETERS simx_call* call, simx_module* module) {
    (void)module;
    varying(call, &call->send, in, counts, 0, type);
    varying(call, &call->receive, out, counts, 0, type);
    call->op = simx_describe_op(op, type);
    return true;
}

#define SIGNATURES(X)                  \
    X(allgather, BLOCKS)               \
    X(allgatherv, ALLGATHERV)          \
    X(allreduce, REDUCTION)            \
    X(alltoall, BLOCKS)                \
    X(alltoallv, ALLTOALLV)            \
    X(alltoallw, ALLTOALLW)            \
    X(barrier, BARRIER)                \
    X(bcast, BCAST)                    \
    X(exscan, REDUCTION)               \
    X(gather, ROOTED_BLOCKS)           \
    X(gatherv, GATHERV)                \
    X(reduce, REDUCE)                  \
    X(reduce_scatter, REDUCE_SCATTER)  \
    X(reduce_scatter_block, REDUCTION) \
    X(scan, REDUCTION)                 \
    X(scatter, ROOTED_BLOCKS)          \
    X(scatterv, SCATTERV)              \
    X(neighbor_allgather, BLOCKS)      \
    X(neighbor_allgatherv, ALLGATHERV) \
    X(neighbor_alltoall, BLOCKS)       \
    X(neighbor_alltoallv, ALLTOALLV)   \
    X(neighbor_alltoallw, NEIGHBOR_ALLTOALLW)

INLINE int run(simx_module* module, simx_call* call) {
    simx_keep_foreign_tags_away(module, call);
    simx_find_device_buffers(module, call);
    const int outcome = simx_run(module->core, call);
    simx_share_progress(module);
    return simx_to_mpi_error(outcome);
}

/* On one rank a call is at most a copy, which takes less time than reaching the core does. */
INLINE bool may_skip_core(const simx_module* module, simx_collective collective) {
    return !simx_has(collective, SIMX_TYPES | SIMX_NEIGHBORHOOD) && module->alone &&
           module->forced[collective].algorithm == SIMX_AUTO;
}

/* Returns false, having done nothing, unless the copy is a plain one. */
INLINE bool copy_alone(const simx_call* call) {
    const simx_buffer *const in = &call->send, *const out = &call->receive;
    if (in->shape == SIMX_UNUSED || out->shape == SIMX_UNUSED || call->collective == simx_exscan) return true;
    if (simx_has(call->collective, SIMX_COUNTS)) return false;
    const size_t size = in->count * in->type.size;
    if (in->type.layout != SIMX_DENSE || out->type.layout != SIMX_DENSE || size != out->count * out->type.size)
        return false;
    if (size > 0)
        memmove((void*)((uintptr_t)out->base + out->type.true_lb), (void*)((uintptr_t)in->base + in->type.true_lb),
                size);
    return true;
}

/* Always inlined, it sees the caller of the function that it is in. */
INLINE int begin_nonblocking(simx_module* module, simx_call* call, ompi_request_t** request) {
    return call->collective == simx_allreduce
               ? simx_begin_iallreduce(module, call, request, __builtin_return_address(0))
               : simx_begin_nonblocking(module, call, request);
}

#define DESCRIBE(name, signature, call) \
    (begin(call, module, simx_##name) && describe_##signature(signature##_ARGUMENTS call, module))

#define WITH_REQUEST(name, signature, make)         \
    simx_module* const module = (simx_module*)base; \
    simx_call* const call = simx_new_call();        \
    (void)comm;                                     \
    if (!call) return MPI_ERR_NO_MEM;               \
    return DESCRIBE(name, signature, call) ? make(module, call, request) : simx_drop_call(call)

#define DEFINE_FORMS(name, signature)                                                                            \
    static int blocking_##name(signature##_PARAMETERS ompi_communicator_t* comm, mca_coll_base_module_t* base) { \
        simx_module* const module = (simx_module*)base;                                                          \
        simx_call unseen, call; /* no other function sees the first, so it is never stored */                    \
        (void)comm;                                                                                              \
        if (may_skip_core(module, simx_##name) && DESCRIBE(name, signature, &unseen) && copy_alone(&unseen))     \
            return MPI_SUCCESS;                                                                                  \
        return DESCRIBE(name, signature, &call) ? run(module, &call) : MPI_ERR_NO_MEM;                           \
    }                                                                                                            \
    static int nonblocking_##name(signature##_PARAMETERS ompi_communicator_t* comm, ompi_request_t** request,    \
                                  mca_coll_base_module_t* base) {                                                \
        WITH_REQUEST(name, signature, begin_nonblocking);                                                        \
    }                                                                                                            \
    static int persistent_##name(signature##_PARAMETERS ompi_communicator_t* comm, ompi_info_t* info,            \
                                 ompi_request_t** request, mca_coll_base_module_t* base) {                       \
        (void)info;                                                                                              \
        WITH_REQUEST(name, signature, simx_make_persistent);                                                     \
    }
SIGNATURES(DEFINE_FORMS)

/* The same for a collective that has a rule with `none`. */

/* Leaves null in `slot` if simx serves the call. */
static int choose(simx_module* module, simx_call* call, simx_form form, const void* caller, const simx_slot** slot) {
    const simx_slot* const below = &module->below->slots[call->collective][form];
    /* Only simx keeps Open MPI's own calls in order. And han gives a call up by making it again from the top. */
    const bool stays = form == SIMX_BLOCKING ? module->below->entered >> call->collective & 1
                                             : form == SIMX_NONBLOCKING && call->collective == simx_allreduce &&
                                                   simx_builds_communicator(module, call, caller);
    bool leaves = false;
    const int outcome = stays ? SIMX_SUCCESS : simx_consult_rules(module->core, call, form, below->component, &leaves);
    *slot = leaves ? below : NULL;
    return simx_to_mpi_error(outcome);
}

#define CHOOSE(name, signature, form)                                                               \
    simx_module* const own = (simx_module*)base;                                                    \
    const simx_slot* slot = NULL;                                                                   \
    int error = choose_##name(signature##_ARGUMENTS own, form, __builtin_return_address(0), &slot); \
    if (error) return error

#define CALL_BELOW(field, ...) ((__typeof__(base->field))slot->function)(__VA_ARGS__, slot->module)

#define DEFINE_CHOOSING_FORMS(name, signature)                                                                         \
    static int choose_##name(signature##_PARAMETERS simx_module* module, simx_form form, const void* caller,           \
                             const simx_slot** slot) {                                                                 \
        simx_call call;                                                                                                \
        return DESCRIBE(name, signature, &call) ? choose(module, &call, form, caller, slot) : MPI_ERR_NO_MEM;          \
    }                                                                                                                  \
    static int choosing_blocking_##name(signature##_PARAMETERS ompi_communicator_t* comm,                              \
                                        mca_coll_base_module_t* base) {                                                \
        CHOOSE(name, signature, SIMX_BLOCKING);                                                                        \
        if (!slot) return blocking_##name(signature##_ARGUMENTS comm, base);                                           \
        own->below->entered |= 1U << simx_##name;                                                                      \
        error = CALL_BELOW(coll_##name, signature##_ARGUMENTS comm);                                                   \
        own->below->entered &= ~(1U << simx_##name);                                                                   \
        return error;                                                                                                  \
    }                                                                                                                  \
    static int choosing_nonblocking_##name(signature##_PARAMETERS ompi_communicator_t* comm, ompi_request_t** request, \
                                           mca_coll_base_module_t* base) {                                             \
        CHOOSE(name, signature, SIMX_NONBLOCKING);                                                                     \
        if (slot) return CALL_BELOW(coll_i##name, signature##_ARGUMENTS comm, request);                                \
        WITH_REQUEST(name, signature, begin_nonblocking); /* which must see this function's caller */                  \
    }                                                                                                                  \
    static int choosing_persistent_##name(signature##_PARAMETERS ompi_communicator_t* comm, ompi_info_t* info,         \
                                          ompi_request_t** request, mca_coll_base_module_t* base) {                    \
        CHOOSE(name, signature, SIMX_PERSISTENT);                                                                      \
        return slot ? CALL_BELOW(coll_##name##_init, signature##_ARGUMENTS comm, info, request)                        \
                    : persistent_##name(signature##_ARGUMENTS comm, info, request, base);                              \
    }
SIGNATURES(DEFINE_CHOOSING_FORMS)

void simx_offer_choosing(simx_module* module, simx_collective collective, simx_form form) {
#define CHOOSING(name, signature)                                                                         \
    [simx_##name] = {(simx_function)choosing_blocking_##name, (simx_function)choosing_nonblocking_##name, \
                     (simx_function)choosing_persistent_##name},
    static const simx_function functions[][SIMX_FORM_COUNT] = {SIGNATURES(CHOOSING)};
    simx_set_function(&module->super, collective, form, functions[collective][form]);
}

static int reduce_local(REDUCTION_PARAMETERS mca_coll_base_module_t* base) {
    simx_call call;
    call.send.shape = SIMX_UNUSED;
    regular(&call, &call.send, in, count, type);
    regular(&call, &call.receive, out, count, type);
    call.op = simx_describe_op(op, type);
    simx_find_device_buffers((simx_module*)base, &call);
    return simx_to_mpi_error(simx_reduce_locally(simx_state.process, &call));
}

void simx_offer_collectives(simx_module* module) {
    mca_coll_base_module_t* const slots = &module->super;
#define OFFER(name, signature)                \
    slots->coll_##name = blocking_##name;     \
    slots->coll_i##name = nonblocking_##name; \
    slots->coll_##name##_init = persistent_##name;
    SIGNATURES(OFFER)
    slots->coll_reduce_local = reduce_local;
    if (!module->inter) return;
    /* MPI has no scans between groups. */
    slots->coll_scan = slots->coll_exscan = NULL;
    slots->coll_iscan = slots->coll_iexscan = NULL;
    slots->coll_scan_init = slots->coll_exscan_init = NULL;
}
