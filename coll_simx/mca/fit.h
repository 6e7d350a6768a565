/* Open MPI has no internal ABI, not even between patch releases or between debug and release builds. So configure, and
 * then the component as it loads, compare the headers that simx was built with to the library that is running. */
#ifndef SIMX_MCA_FIT_H
#define SIMX_MCA_FIT_H

#include "mca/compat.h"
#include "ompi/datatype/ompi_datatype_internal.h"
#include "opal/datatype/opal_datatype_internal.h"
#include "opal/mca/installdirs/base/base.h"

/* Every class that simx reads, derives from or makes. */
#define SIMX_CLASSES(X)               \
    X(opal_object_t)                  \
    X(opal_list_t)                    \
    X(opal_list_item_t)               \
    X(opal_mutex_t)                   \
    X(opal_pointer_array_t)           \
    X(opal_proc_t)                    \
    X(opal_datatype_t)                \
    X(mca_base_component_list_item_t) \
    X(mca_base_var_t)                 \
    X(ompi_datatype_t)                \
    X(ompi_op_t)                      \
    X(ompi_group_t)                   \
    X(ompi_communicator_t)            \
    X(ompi_request_t)                 \
    X(ompi_coll_base_nbc_request_t)   \
    X(mca_coll_base_module_t)         \
    X(mca_coll_base_avail_coll_t)     \
    COMPAT_CLASSES(X)

static inline bool has_same_version(void) {
    const mca_base_component_t* const built_in = COMPAT_FIRST_BUILT_IN(opal_installdirs_base_framework);
    return built_in->mca_project_major_version == OPAL_MAJOR_VERSION &&
           built_in->mca_project_minor_version == OPAL_MINOR_VERSION &&
           built_in->mca_project_release_version == OPAL_RELEASE_VERSION;
}

/* It ends with a pointer for each kind of transport that was built, which no report tells and simx never reads. */
static inline bool has_same_processes(void) {
    enum { MOST_TRANSPORTS = 8 }; /* 6.0 knows six */
    const size_t fixed = sizeof(ompi_proc_t) - sizeof((ompi_proc_t*)NULL)->proc_endpoints;
    const size_t rest = ompi_proc_t_class.cls_sizeof - fixed;
    return rest % sizeof(void*) == 0 && rest / sizeof(void*) - 1 < MOST_TRANSPORTS;
}

/* These are set before MPI_Init. */
static inline bool has_known_datatypes(void) {
    const opal_datatype_t *const type = &MPI_DOUBLE->super, *const basic =
                                                                opal_datatype_basicDatatypes[OPAL_DATATYPE_INT2];
    return type->size == sizeof(double) && type->ub == sizeof(double) && type->true_ub == sizeof(double) &&
           (type->flags & OPAL_DATATYPE_FLAG_CONTIGUOUS) && ompi_datatype_is_predefined(MPI_DOUBLE) &&
           MPI_DOUBLE->id == OMPI_DATATYPE_MPI_DOUBLE && strcmp(MPI_DOUBLE->name, "MPI_DOUBLE") == 0 &&
           basic->id == OPAL_DATATYPE_INT2 && basic->size == 2;
}

/* Names the first thing that differs, or returns null. Sizes come first, as they make it safe to read the values. */
static inline const char* simx_misfit(void) {
#define SIMX_COMPARE_SIZE(type) {OBJ_CLASS(type), sizeof(type), "the size of " #type},
    const struct {
        const opal_class_t* running;
        size_t size;
        const char* name;
    } classes[] = {SIMX_CLASSES(SIMX_COMPARE_SIZE)};
    for (size_t i = 0; i < sizeof classes / sizeof *classes; ++i)
        if (classes[i].running->cls_sizeof != classes[i].size) return classes[i].name;
    return !has_same_processes()                               ? "the size of ompi_proc_t"
           : !has_same_version()                               ? "the version"
           : opal_built_with_cuda_support != OPAL_CUDA_SUPPORT ? "CUDA support"
           : !has_known_datatypes()                            ? "the layout of datatypes"
                                                               : NULL;
}

#endif
