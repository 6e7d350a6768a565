/* The host's messages, through Open MPI's PML. */
#include <stdio.h>

#include "mca/datatype.h"
#include "mca/progress.h"
#include "mca/tags.h"
#include "ompi/errhandler/errcode-internal.h"
#include "ompi/mca/pml/base/base.h"

static ompi_communicator_t* route(const simx_network* network, int* peer) {
    if (*peer < network->local_size) return network->local;
    *peer -= network->local_size;
    return network->comm;
}

/* ob1 copies a long contiguous message within a node in one piece, even past the end of a receive that is too short.
 * A device's data takes that risk, as it does in stock, since fragments would pass through the host. */
static bool could_overrun(simx_network* network, int peer, const void* base, size_t bytes) {
    enum { SURELY_EAGER = 4000 };
    return bytes > SURELY_EAGER &&
           strcmp(mca_pml_base_selected_component.pmlm_version.mca_component_name, "ob1") == 0 &&
           simx_host_neighbor(network, peer) >= 0 &&
           (simx_state.devices == SIMX_NO_DEVICES || !compat_is_on_device(base));
}

/* A run of bytes that the PML takes for gapped, and so sends in fragments. Returns null without memory. */
static ompi_datatype_t* disguised_run(size_t bytes) {
    ompi_datatype_t* type = ompi_datatype_create(3);
    if (!type) return NULL;
    ompi_datatype_add(type, MPI_BYTE, bytes, 0, 1);
    ompi_datatype_commit(&type);
    type->super.flags &= ~(OPAL_DATATYPE_FLAG_CONTIGUOUS | OPAL_DATATYPE_FLAG_NO_GAPS);
    return type;
}

/* The PML keeps a datatype for as long as it needs it. */
static void drop_copy(ompi_datatype_t* used, const simx_type* type) {
    if (used != (type ? type->handle : MPI_BYTE)) OBJ_RELEASE(used);
}

/* ob1 hands a message that arrives after its communicator is gone to the next one with that id, which then hangs. So
 * this one keeps its id until MPI ends. */
static void allow_for_strays(simx_network* network) {
    if (!__atomic_exchange_n(&network->has_strays, true, __ATOMIC_RELAXED)) OBJ_RETAIN(network->comm);
}

int simx_host_send(simx_network* network, int peer, int tag, const void* base, size_t count, const simx_type* type,
                   unsigned flags, simx_message** message) {
    if (flags & SIMX_STRAY) allow_for_strays(network);
    const bool disguised = !type && !(flags & SIMX_FITS) && could_overrun(network, peer, base, count);
    ompi_communicator_t* const comm = route(network, &peer);
    ompi_datatype_t* const used = disguised ? disguised_run(count) : type_for_pml(type);
    if (!used) return SIMX_ERROR_MEMORY;
    ompi_request_t* request = NULL;
    const int error = MCA_PML_CALL(
        isend(base, disguised ? 1 : count, used, peer, simx_pml_tag(tag),
              flags & SIMX_SYNCHRONOUS ? MCA_PML_BASE_SEND_SYNCHRONOUS : MCA_PML_BASE_SEND_STANDARD, comm, &request));
    drop_copy(used, type);
    if (error) return ompi_errcode_get_mpi_code(error);
    *message = request == &ompi_request_empty ? NULL : (simx_message*)request;
    return SIMX_SUCCESS;
}

int simx_host_receive(simx_network* network, int peer, int tag, void* base, size_t count, const simx_type* type,
                      simx_message** message) {
    ompi_communicator_t* const comm = route(network, &peer);
    ompi_datatype_t* const used = type_for_pml(type);
    if (!used) return SIMX_ERROR_MEMORY;
    ompi_request_t* request = NULL;
    const int error = MCA_PML_CALL(irecv(base, count, used, peer, simx_pml_tag(tag), comm, &request));
    drop_copy(used, type);
    if (error) return ompi_errcode_get_mpi_code(error);
    *message = (simx_message*)request;
    return SIMX_SUCCESS;
}

/* A request that had ended before it was watched still has the callback. And ob1 ends the job if it finishes its own
 * part of a freed send that has an error. */
static void free_message(ompi_request_t* request) {
    request->req_complete_cb = NULL;
    request->req_status.MPI_ERROR = MPI_SUCCESS;
    ompi_request_free(&request);
}

int simx_host_test(simx_message* message, size_t* received) {
    ompi_request_t* const request = (ompi_request_t*)message;
    if (!REQUEST_COMPLETE(request)) {
        compat_notice_failure(request);
        return SIMX_PENDING;
    }
    opal_atomic_rmb();
    const ompi_status_public_t status = request->req_status;
    free_message(request);
    *received = status._ucount;
    return status.MPI_ERROR == MPI_ERR_TRUNCATE ? SIMX_ERROR_TRUNCATED
           : status.MPI_ERROR != MPI_SUCCESS    ? ompi_errcode_get_mpi_code(status.MPI_ERROR)
           : status._cancelled                  ? SIMX_CANCELLED
                                                : SIMX_SUCCESS;
}

static int wake(ompi_request_t* request) {
    opal_atomic_rmb();
    simx_wake(request->req_complete_cb_data);
    return OMPI_SUCCESS;
}

bool simx_host_watch(simx_message* message, void* sleeper) {
    ompi_request_t* const request = (ompi_request_t*)message;
    request->req_complete_cb_data = sleeper;
    opal_atomic_wmb();
    request->req_complete_cb = wake;
    return true;
}

void simx_host_cancel(simx_message* message) {
    ompi_request_t* const request = (ompi_request_t*)message;
    if (!REQUEST_COMPLETE(request)) ompi_request_cancel(request);
}

void simx_host_abandon(simx_message* message) {
    ompi_request_t* const request = (ompi_request_t*)message;
    simx_host_cancel(message);
    if (REQUEST_COMPLETE(request) || !compat_fault_tolerance_is_on())
        free_message(request);
    else
        request->req_complete_cb = NULL; /* it is kept, as its error may be still to come */
}

bool simx_host_probe(simx_network* network, int tag, int* peer, size_t* size) {
    ompi_communicator_t* const comms[] = {network->local, network->comm};
    for (int side = 0; side < (network->local == network->comm ? 1 : 2); ++side) {
        ompi_status_public_t status;
        int found = 0;
        const bool held = simx_hold_progress(true); /* a probe that finds nothing runs the progress loop */
        const int error = MCA_PML_CALL(iprobe(MPI_ANY_SOURCE, simx_pml_tag(tag), comms[side], &found, &status));
        simx_hold_progress(held);
        if (error || !found) continue;
        *peer = status.MPI_SOURCE + side * network->local_size;
        *size = status._ucount;
        return true;
    }
    return false;
}

bool simx_host_may_overtake(simx_network* network) {
    return compat_may_overtake(network->comm) || compat_may_overtake(network->local);
}

void simx_host_communicator_name(simx_network* network, char* name, size_t size) {
    const ompi_communicator_t* const comm = network->comm;
    if (comm->c_flags & OMPI_COMM_NAMEISSET)
        snprintf(name, size, "%s", comm->c_name);
    else
        snprintf(name, size, "communicator %u of %d ranks", compat_communicator_index(comm), network->local_size);
}
