/* Requests for nonblocking and persistent calls. */
#include "mca/request.h"

#include "mca/devices.h"
#include "mca/progress.h"
#include "mca/tags.h"

typedef struct simx_request {
    ompi_coll_base_nbc_request_t super; /* the bindings write into its fields */
    simx_operation* operation;
    simx_module* module;
    simx_call call;
    char* arrays; /* copies of the call's counts, displacements and types */
    size_t arrays_size;
    struct simx_request* next_spare;
} simx_request;

enum { MOST_SPARES = 256 };
static struct {
    opal_atomic_lock_t lock;
    simx_request* first;
    int count;
} spares;

static void lock(void) {
    if (opal_using_threads()) opal_atomic_lock(&spares.lock);
}

static void unlock(void) {
    if (opal_using_threads()) opal_atomic_unlock(&spares.lock);
}

/* Open MPI keeps neither a persistent call's handles nor any call's communicator alive. */
static void hold(void* object, bool keep) {
    opal_object_t* counted = object;
    if (keep) {
        OBJ_RETAIN(counted);
    } else {
        OBJ_RELEASE(counted);
    }
}

static void hold_type(const simx_type* type, bool keep) {
    if (type->handle && !ompi_datatype_is_predefined(type->handle)) hold(type->handle, keep);
}

static void hold_types(const simx_request* request, const simx_buffer* buffer, bool keep) {
    if (buffer->shape == SIMX_TYPED)
        for (int i = simx_block_count(request->module, &request->call, buffer); i-- > 0;)
            hold_type(&buffer->types[i], keep);
    else if (buffer->shape != SIMX_UNUSED)
        hold_type(&buffer->type, keep);
}

static void hold_handles(const simx_request* request, bool keep) {
    const simx_network network = request->module->network;
    hold_types(request, &request->call.send, keep);
    hold_types(request, &request->call.receive, keep);
    if (request->call.op.handle && !ompi_op_is_intrinsic(request->call.op.handle)) hold(request->call.op.handle, keep);
    if (network.local != network.comm) hold(network.local, keep);
    hold(network.comm, keep); /* last, as it may take the module with it */
}

static void destroy(simx_request* request) {
    simx_operation_destroy(request->operation);
    free(request->arrays);
    OMPI_REQUEST_FINI(&request->super.super); /* one whose call ended at once was never retired */
    OBJ_DESTRUCT(&request->super);
    free(request);
}

static int free_request(ompi_request_t** handle);

static void recycle(simx_request* request) {
    lock();
    /* A binding that has put its own function here reads the request after that has returned. */
    const bool kept = spares.count < MOST_SPARES || request->super.super.req_free != free_request;
    if (kept) {
        request->next_spare = spares.first;
        spares.first = request;
        ++spares.count;
    }
    unlock();
    if (!kept) destroy(request);
}

static void retire(simx_request* request) {
    ompi_request_t* const base = &request->super.super;
    if (base->req_persistent) simx_unprepare(request->operation);
    OMPI_REQUEST_FINI(base);
    hold_handles(request, false);
    recycle(request);
}

static int free_request(ompi_request_t** handle) {
    if (!REQUEST_COMPLETE(*handle)) return MPI_ERR_REQUEST;
    retire((simx_request*)*handle);
    *handle = MPI_REQUEST_NULL;
    return OMPI_SUCCESS;
}

static int cancel_request(ompi_request_t* request, int complete) {
    (void)request, (void)complete;
    return MPI_ERR_REQUEST;
}

static void activate(ompi_request_t* request) {
    request->req_state = OMPI_REQUEST_ACTIVE;
    request->req_complete = REQUEST_PENDING;
    request->req_status.MPI_ERROR = MPI_SUCCESS;
}

static void complete(ompi_request_t* request, int outcome, bool may_be_awaited) {
    request->req_status.MPI_ERROR = simx_to_mpi_error(outcome);
    opal_atomic_wmb();
    ompi_request_complete(request, may_be_awaited);
}

void simx_host_finished(void* owner, int outcome) {
    complete(owner, outcome, true);
}

static int start_requests(size_t count, ompi_request_t** handles) {
    for (size_t i = 0; i < count; ++i) {
        if (!REQUEST_COMPLETE(handles[i])) return MPI_ERR_REQUEST;
        activate(handles[i]);
        const simx_request* const request = (simx_request*)handles[i];
        const int outcome = simx_start(request->operation);
        if (outcome == SIMX_PENDING) {
            simx_note_pending();
            continue;
        }
        simx_share_progress(request->module);
        complete(handles[i], outcome, false);
    }
    return OMPI_SUCCESS;
}

static simx_request* obtain(void) {
    lock();
    simx_request* request = spares.first;
    if (request) {
        spares.first = request->next_spare;
        --spares.count;
    }
    unlock();
    if (request) return request;

    request = calloc(1, sizeof *request);
    if (!request) return NULL;

    OBJ_CONSTRUCT(&request->super, ompi_coll_base_nbc_request_t);
    ompi_request_t* const base = &request->super.super;
    base->req_type = OMPI_REQUEST_COLL;
    base->req_status = ompi_status_empty;
    base->req_start = start_requests;
    base->req_cancel = cancel_request;
    request->operation = simx_operation_create(base);
    if (request->operation) return request;
    destroy(request);
    return NULL;
}

static void* keep_array(char** room, const void* values, size_t size) {
    void* const kept = size > 0 ? memcpy(*room, values, size) : NULL;
    *room += (size + 7) / 8 * 8;
    return kept;
}

static void keep_numbers(char** room, simx_numbers* numbers, size_t count) {
    numbers->values = keep_array(room, numbers->values, count * (numbers->wide ? sizeof(ptrdiff_t) : sizeof(int)));
}

/* The Fortran bindings free some arrays on return. */
static bool keep_arrays(simx_request* request) {
    simx_buffer* const buffers[] = {&request->call.send, &request->call.receive};
    size_t counts[2] = {0, 0}, size = 0;
    for (int i = 0; i < 2; ++i) {
        if (buffers[i]->shape >= SIMX_COUNTED)
            counts[i] = simx_block_count(request->module, &request->call, buffers[i]);
        size += counts[i] * (2 * sizeof(ptrdiff_t) + (buffers[i]->shape == SIMX_TYPED ? sizeof(simx_type) : 0));
    }
    if (size > request->arrays_size) {
        free(request->arrays);
        request->arrays = malloc(size);
        request->arrays_size = request->arrays ? size : 0;
        if (!request->arrays) return false;
    }
    char* room = request->arrays;
    for (int i = 0; i < 2; ++i) {
        if (counts[i] == 0) continue;
        keep_numbers(&room, &buffers[i]->counts, counts[i]);
        if (buffers[i]->shape >= SIMX_VARYING) keep_numbers(&room, &buffers[i]->displacements, counts[i]);
        if (buffers[i]->shape == SIMX_TYPED)
            buffers[i]->types = keep_array(&room, buffers[i]->types, counts[i] * sizeof(simx_type));
    }
    return true;
}

simx_call* simx_new_call(void) {
    simx_request* const request = obtain();
    return request ? &request->call : NULL;
}

static simx_request* request_of(simx_call* call) {
    return (simx_request*)((char*)call - offsetof(simx_request, call));
}

int simx_drop_call(simx_call* call) {
    recycle(request_of(call));
    return MPI_ERR_NO_MEM;
}

static bool set_up(simx_request* request, simx_module* module, bool persistent) {
    ompi_request_t* const base = &request->super.super;
    request->module = module;
    simx_find_device_buffers(module, &request->call);
    OMPI_REQUEST_INIT(base, persistent);
    base->req_mpi_object.comm = module->network.comm;
    base->req_free = free_request;
    request->super.cb.req_complete_cb = NULL;
    memset(&request->super.data, 0, sizeof request->super.data);
    return (request->call.send.shape < SIMX_COUNTED && request->call.receive.shape < SIMX_COUNTED) ||
           keep_arrays(request);
}

int simx_begin_nonblocking(simx_module* module, simx_call* call, ompi_request_t** handle) {
    simx_request* const request = request_of(call);
    if (!set_up(request, module, false)) return simx_drop_call(call);
    simx_keep_foreign_tags_away(module, call);
    activate(&request->super.super);
    const int outcome = simx_issue(request->operation, module->core, call);
    if (outcome == SIMX_SUCCESS && !(COMPAT_BINDINGS_MARK_ENDED_REQUESTS && simx_has(call->collective, SIMX_COUNTS))) {
        recycle(request);
        *handle = &ompi_request_empty;
        simx_share_progress(module);
        return OMPI_SUCCESS;
    }
    hold_handles(request, true); /* the caller holds them until this returns */
    *handle = &request->super.super;
    outcome == SIMX_PENDING ? simx_note_pending() : complete(*handle, outcome, false);
    return OMPI_SUCCESS;
}

void simx_make_for_host(simx_module* module, simx_call* call, ompi_request_t** handle) {
    simx_request* const request = request_of(call);
    set_up(request, module, false); /* it has no arrays to copy */
    hold_handles(request, true);
    activate(*handle = &request->super.super);
}

void simx_begin_for_host(simx_call* call) {
    simx_request* const request = request_of(call);
    const int outcome = simx_issue_for_host(request->operation, request->module->core, call);
    outcome == SIMX_PENDING ? simx_note_pending() : complete(&request->super.super, outcome, true);
}

int simx_make_persistent(simx_module* module, simx_call* call, ompi_request_t** handle) {
    simx_request* const request = request_of(call);
    if (!set_up(request, module, true)) return simx_drop_call(call);
    hold_handles(request, true);
    const int outcome = simx_prepare(request->operation, module->core, call);
    request->super.super.req_status.MPI_ERROR = MPI_SUCCESS;
    if (outcome == SIMX_SUCCESS)
        *handle = &request->super.super;
    else
        retire(request);
    return simx_to_mpi_error(outcome);
}

void simx_close_requests(void) {
    while (spares.first) {
        simx_request* const request = spares.first;
        spares.first = request->next_spare;
        destroy(request);
    }
    spares.count = 0;
}
