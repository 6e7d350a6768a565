/* The three forms of a described call. */
#ifndef SIMX_MCA_REQUEST_H
#define SIMX_MCA_REQUEST_H

#include "mca/module.h"

/* Both copy the call and its arrays, and keep its handles alive. */
int simx_begin_nonblocking(simx_module* module, const simx_call* call, ompi_request_t** handle);
int simx_make_persistent(simx_module* module, const simx_call* call, ompi_request_t** handle);
void simx_close_requests(void);

/* How many entries the arrays of a call's buffer have. */
static inline int simx_block_count(const simx_module* module, const simx_call* call, const simx_buffer* buffer) {
    if (call->neighbors)
        return buffer == &call->send ? call->neighbors->destination_count : call->neighbors->source_count;
    return buffer->shape == SIMX_COUNTED ? module->network.local_size : module->peers;
}

#endif
