/* Open MPI's datatypes and operations, described for the core. */
#ifndef SIMX_MCA_DATATYPE_H
#define SIMX_MCA_DATATYPE_H

#include "mca/state.h"

/* index.c. A description that is no longer than the distance between two marks needs no index. */
enum { SIMX_ENTRIES_PER_MARK = 32 };
/* Returns null without memory, which only makes seeking slow. */
const simx_index* simx_index_of(ompi_datatype_t* type);
void simx_close_indexes(void);

/* pml_type.c: the type's own handle, a copy that the caller releases, or null without memory. */
ompi_datatype_t* type_for_pml(const simx_type* type);

/* As if the elements were in host memory; see devices.h. */
static inline void simx_describe_type(simx_type* type, ompi_datatype_t* handle) {
    const opal_datatype_t* const opal = &handle->super;
    type->handle = handle;
    type->size = opal->size;
    type->extent = opal->ub - opal->lb;
    type->true_lb = opal->true_lb;
    type->true_extent = opal->true_ub - opal->true_lb;
    type->on_device = false;
    type->layout = !(opal->flags & OPAL_DATATYPE_FLAG_CONTIGUOUS) ? SIMX_GAPPED
                   : type->extent == (ptrdiff_t)type->size        ? SIMX_DENSE
                                                                  : SIMX_PADDED;
    type->index =
        type->layout == SIMX_GAPPED && opal->opt_desc.used > SIMX_ENTRIES_PER_MARK ? simx_index_of(handle) : NULL;
}

/* operation.c */
extern const simx_operator simx_operators[OMPI_OP_NUM_OF_TYPES];
__attribute__((pure)) simx_element simx_element_of(const ompi_datatype_t* type);

static inline simx_op simx_describe_op(ompi_op_t* handle, const ompi_datatype_t* type) {
    const bool predefined = ompi_op_is_intrinsic(handle);
    return (simx_op){.handle = handle,
                     .kind = predefined ? simx_operators[handle->op_type] : SIMX_HOST_OPERATOR,
                     .element = predefined ? simx_element_of(type) : SIMX_OTHER_ELEMENT,
                     .commutes = ompi_op_is_commute(handle)};
}

#endif
