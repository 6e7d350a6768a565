/* Negative tags are for collectives. libnbc and adapt count theirs down from -27 to -2^30 on each communicator, and
 * hcoll's begin there, so simx counts up from the far end of what the PML can carry. Some PMLs keep only 20 or 24 bits;
 * there the others' counter would reach simx's tags, unless it is set back. */
#include "mca/tags.h"

int simx_tag_count(void) {
    enum { MOST = 1 << 29 };
    const int half = mca_pml.pml_max_tag / 2 + 1;
    return half < MOST ? half : MOST;
}

static bool has_data(const simx_buffer* buffer) {
    return buffer->shape == SIMX_REGULAR && buffer->count * buffer->type.size > 0;
}

/* All ranks must do it between the same two calls, so only one that no rank can have skipped will serve. */
void simx_rewind_foreign_tags(const simx_module* module, const simx_call* call) {
    const bool is_everywhere =
        !simx_has(call->collective, SIMX_COMMON_SIZE) ||
        (!simx_has(call->collective, SIMX_COUNTS) && (has_data(&call->send) || has_data(&call->receive)));
    if (is_everywhere && !module->inter && !call->neighbors)
        module->network.comm->c_nbc_tag = MCA_COLL_BASE_TAG_NONBLOCKING_BASE;
}
