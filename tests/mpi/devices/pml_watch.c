#include "pml_watch.h"

#include "mock.h"
#include "ompi_config.h"

#include "ompi/communicator/communicator.h"
#include "ompi/datatype/ompi_datatype.h"
#include "ompi/mca/pml/pml.h"

pml_log pml_traffic;
static mca_pml_base_module_t real;
static bool (*on_device)(const void*);

/* Returns the base that the real PML is to use. With MPI_BOTTOM, the datatype has the address. */
static void* pass(const void* base, size_t count, ompi_datatype_t* type, int peer, ompi_communicator_t* comm,
                  bool sends) {
    const void* const first = (void*)((uintptr_t)base + type->super.true_lb);
    const size_t size = count * type->super.size;
    const bool to_self = !OMPI_COMM_IS_INTER(comm) && peer == ompi_comm_rank(comm);
    pml_traffic.copies += to_self && sends;
    if (size > 0 && !to_self && on_device(first)) {
        if (sends && (pml_traffic.sent == 0 || size < pml_traffic.shortest_send)) pml_traffic.shortest_send = size;
        *(sends ? &pml_traffic.sent : &pml_traffic.received) += size;
    }
    return (void*)((uintptr_t)base - (mock_holds(first) ? MOCK_DISTANCE : 0));
}

#define MESSAGE size_t count, ompi_datatype_t *type, int peer, int tag
#define PASSED(sends) pass(base, count, type, peer, comm, sends), count, type, peer, tag

static int watch_send(const void* base, MESSAGE, mca_pml_base_send_mode_t mode, ompi_communicator_t* comm) {
    return real.pml_send(PASSED(true), mode, comm);
}

static int watch_isend(const void* base, MESSAGE, mca_pml_base_send_mode_t mode, ompi_communicator_t* comm,
                       ompi_request_t** request) {
    return real.pml_isend(PASSED(true), mode, comm, request);
}

static int watch_isend_init(const void* base, MESSAGE, mca_pml_base_send_mode_t mode, ompi_communicator_t* comm,
                            ompi_request_t** request) {
    return real.pml_isend_init(PASSED(true), mode, comm, request);
}

static int watch_recv(void* base, MESSAGE, ompi_communicator_t* comm, ompi_status_public_t* status) {
    return real.pml_recv(PASSED(false), comm, status);
}

static int watch_irecv(void* base, MESSAGE, ompi_communicator_t* comm, ompi_request_t** request) {
    return real.pml_irecv(PASSED(false), comm, request);
}

static int watch_irecv_init(void* base, MESSAGE, ompi_communicator_t* comm, ompi_request_t** request) {
    return real.pml_irecv_init(PASSED(false), comm, request);
}

void watch_pml(bool (*is_on_device)(const void* address)) {
    on_device = is_on_device;
    real = mca_pml;
    mca_pml.pml_send = watch_send;
    mca_pml.pml_isend = watch_isend;
    mca_pml.pml_isend_init = watch_isend_init;
    mca_pml.pml_recv = watch_recv;
    mca_pml.pml_irecv = watch_irecv;
    mca_pml.pml_irecv_init = watch_irecv_init;
}
