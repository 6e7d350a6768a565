/* Attributes, through Open MPI's internals: MPI's own functions belong to whichever ABI the program was built for. */
#ifndef SIMX_MCA_ATTRIBUTES_H
#define SIMX_MCA_ATTRIBUTES_H

#include "mca/compat.h"
#include "ompi/attribute/attribute.h"

typedef int (*simx_on_deletion)(void* object, int key, void* value, void* unused);

static inline int leave_uncopied(void* object, int key, void* state, void* value, void* copy, int* copied) {
    (void)object, (void)key, (void)state, (void)value, (void)copy;
    *copied = 0;
    return MPI_SUCCESS;
}

/* For an attribute that no duplicate inherits. Returns MPI_KEYVAL_INVALID without memory. */
static inline int simx_create_key(ompi_attribute_type_t kind, simx_on_deletion on_deletion) {
    ompi_attribute_fn_ptr_union_t copy, deletion; /* their members differ only in the type of the handle */
    copy.attr_datatype_copy_fn = (__typeof__(copy.attr_datatype_copy_fn))(void (*)(void))leave_uncopied;
    deletion.attr_datatype_delete_fn = (__typeof__(deletion.attr_datatype_delete_fn))on_deletion;
    int key = MPI_KEYVAL_INVALID;
    return ompi_attr_create_keyval(kind, copy, deletion, &key, NULL, 0, NULL) == OMPI_SUCCESS ? key
                                                                                              : MPI_KEYVAL_INVALID;
}

#endif
