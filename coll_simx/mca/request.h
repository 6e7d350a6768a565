/* The three forms of a described call. */
#ifndef SIMX_MCA_REQUEST_H
#define SIMX_MCA_REQUEST_H

#include "mca/module.h"

/* Room inside a new request to describe its call; null without memory. One of the next functions takes it back. */
simx_call* simx_new_call(void);
/* Both copy the call's arrays, and keep its handles alive. */
int simx_begin_nonblocking(simx_module* module, simx_call* call, ompi_request_t** handle);
int simx_make_persistent(simx_module* module, simx_call* call, ompi_request_t** handle);
/* For one of Open MPI's own allreduce calls, which may begin some time after its request is made. */
void simx_make_for_host(simx_module* module, simx_call* call, ompi_request_t** handle);
void simx_begin_for_host(simx_call* call);
/* For a call whose description ran out of memory. Returns that error. */
int simx_drop_call(simx_call* call);
void simx_close_requests(void);

/* How many entries the arrays of a call's buffer have. */
static inline int simx_block_count(const simx_module* module, const simx_call* call, const simx_buffer* buffer) {
    if (call->neighbors)
        return buffer == &call->send ? call->neighbors->destination_count : call->neighbors->source_count;
    return buffer->shape == SIMX_COUNTED ? module->network.local_size : module->peers;
}

#endif
