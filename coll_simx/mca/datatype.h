/* Open MPI's datatypes and operations, described for the core. */
#ifndef SIMX_MCA_DATATYPE_H
#define SIMX_MCA_DATATYPE_H

#include "mca/component.h"

/* `address` is where the elements are, if there are any. */
static inline void simx_describe_type(simx_type* type, ompi_datatype_t* handle, const void* address) {
    const opal_datatype_t* const opal = &handle->super;
    type->handle = handle;
    type->size = opal->size;
    type->extent = opal->ub - opal->lb;
    type->true_lb = opal->true_lb;
    type->true_extent = opal->true_ub - opal->true_lb;
    type->on_device = simx_state.has_devices && compat_is_on_device((void*)((uintptr_t)address + opal->true_lb));
    type->layout = !(opal->flags & OPAL_DATATYPE_FLAG_CONTIGUOUS) || type->on_device ? SIMX_GAPPED
                   : type->extent == (ptrdiff_t)type->size                           ? SIMX_DENSE
                                                                                     : SIMX_PADDED;
    type->bookmark.list = NULL;
}

__attribute__((pure)) simx_op simx_describe_op(ompi_op_t* handle, const ompi_datatype_t* type);

#endif
