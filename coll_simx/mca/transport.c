/* The host's messages, through Open MPI's PML, and what Open MPI knows about peers. */
#include <stdio.h>

#include "mca/datatype.h"
#include "mca/module.h"
#include "ompi/errhandler/errcode-internal.h"
#include "ompi/mca/pml/base/base.h"

/* Negative tags are for collectives. simx counts down from below those that Open MPI's own code uses. */
enum { FIRST_TAG = -32768 };

/* Some PMLs keep only 20 or 24 bits, and lower tags would look like a user's. */
int simx_tag_count(void) {
    const int limit = -(MCA_COLL_BASE_TAG_NONBLOCKING_END);
    return (mca_pml.pml_max_tag < limit ? mca_pml.pml_max_tag : limit) + FIRST_TAG;
}

static ompi_communicator_t* route(const simx_network* network, int* peer) {
    if (*peer < network->local_size) return network->local;
    *peer -= network->local_size;
    return network->comm;
}

/* ob1 copies a long contiguous message within a node in one piece, even past the end of a receive that is too short. */
static bool could_overrun(simx_network* network, int peer, size_t bytes) {
    enum { SURELY_EAGER = 4000 };
    return bytes > SURELY_EAGER &&
           strcmp(mca_pml_base_selected_component.pmlm_version.mca_component_name, "ob1") == 0 &&
           simx_host_same_node(network, peer);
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

int simx_host_send(simx_network* network, int peer, int tag, const void* base, size_t count, const simx_type* type,
                   bool synchronous, simx_message** message) {
    const bool disguised = !type && could_overrun(network, peer, count);
    ompi_communicator_t* const comm = route(network, &peer);
    ompi_datatype_t* const used = disguised ? disguised_run(count) : type_for_pml(type);
    if (!used) return SIMX_ERROR_MEMORY;
    ompi_request_t* request = NULL;
    const int error =
        MCA_PML_CALL(isend(base, disguised ? 1 : count, used, peer, FIRST_TAG - tag,
                           synchronous ? MCA_PML_BASE_SEND_SYNCHRONOUS : MCA_PML_BASE_SEND_STANDARD, comm, &request));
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
    const int error = MCA_PML_CALL(irecv(base, count, used, peer, FIRST_TAG - tag, comm, &request));
    drop_copy(used, type);
    if (error) return ompi_errcode_get_mpi_code(error);
    *message = (simx_message*)request;
    return SIMX_SUCCESS;
}

int simx_host_test(simx_message* message) {
    ompi_request_t* request = (ompi_request_t*)message;
    if (!REQUEST_COMPLETE(request)) {
        compat_notice_failure(request);
        return SIMX_PENDING;
    }
    opal_atomic_rmb();
    const int error = request->req_status.MPI_ERROR;
    ompi_request_free(&request);
    return error == MPI_ERR_TRUNCATE ? SIMX_ERROR_TRUNCATED : ompi_errcode_get_mpi_code(error);
}

void simx_host_abandon(simx_message* message) {
    ompi_request_t* request = (ompi_request_t*)message;
    if (!REQUEST_COMPLETE(request)) ompi_request_cancel(request);
    ompi_request_free(&request);
}

/* Ranks of different jobs count as apart: only within a job do both ends surely know the same about each other. */
bool simx_host_same_node(simx_network* network, int peer) {
    const bool remote = peer >= network->local_size;
    /* A group may hold a mere name even for a local peer. This finds the peer if it is known, as local ones are. */
    ompi_proc_t* const proc =
        ompi_group_get_proc_ptr_raw(remote ? network->comm->c_remote_group : network->comm->c_local_group,
                                    remote ? peer - network->local_size : peer);
    return !ompi_proc_is_sentinel(proc) && proc->super.proc_name.jobid == OPAL_PROC_MY_NAME.jobid &&
           OPAL_PROC_ON_LOCAL_NODE(proc->super.proc_flags);
}

/* Only the PML notices that a peer has died. */
bool simx_host_may_share(simx_network* network, int peer) {
    return !compat_fault_tolerance_is_on() && simx_host_same_node(network, peer);
}

void simx_host_communicator_name(simx_network* network, char* name, size_t size) {
    const ompi_communicator_t* const comm = network->comm;
    if (comm->c_flags & OMPI_COMM_NAMEISSET)
        snprintf(name, size, "%s", comm->c_name);
    else
        snprintf(name, size, "communicator %u of %d ranks", compat_communicator_index(comm), network->local_size);
}
