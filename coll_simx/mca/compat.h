/* Open MPI's internal headers, and everything that differs between its versions. */
#ifndef SIMX_MCA_COMPAT_H
#define SIMX_MCA_COMPAT_H

#include "ompi_config.h"

#include "ompi/communicator/communicator.h"
#include "ompi/constants.h"
#include "ompi/datatype/ompi_datatype.h"
#include "ompi/mca/coll/base/coll_base_util.h"
#include "ompi/mca/coll/coll.h"
#include "ompi/mca/pml/pml.h"
#include "ompi/op/op.h"
#include "ompi/proc/proc.h"
#include "ompi/request/request.h"
#include "opal/runtime/opal_progress.h"
#include "simx/core.h"

#if OMPI_MAJOR_VERSION == 4

#include "ompi/mca/rte/rte.h"
#include "opal/mca/pmix/pmix.h"
#include "opal/runtime/opal_params.h"
#if OPAL_CUDA_SUPPORT
#include "mca/cuda.h"
#endif

extern bool ompi_mpi_yield_when_idle; /* exported, but in no header */

#define SIMX_COLL_API_VERSION MCA_COLL_BASE_VERSION_2_0_0
#define SIMX_PMIX_EVERYWHERE OPAL_PMIX_GLOBAL
#define SIMX_PMIX_THIS_NODE OPAL_PMIX_LOCAL
#define SIMX_PMIX_NOT_FOUND OPAL_ERR_NOT_FOUND
#define SIMX_PMIX_LOCALITY OPAL_PMIX_LOCALITY_STRING
#define SIMX_PMIX_LOCAL_PEERS OPAL_PMIX_LOCAL_PEERS
#define SIMX_PMIX_STRING OPAL_STRING
#define COMPAT_CONVERTOR_ROUNDS_STRIDES false
#define COMPAT_CLASSES(X) X(opal_value_t)

static inline bool compat_runtime_is_up(void) {
    return opal_pmix.initialized != NULL && opal_pmix.initialized();
}

/* Leaves bytes to be freed. With no seconds to wait, PMIx answers from what this node holds. Open MPI's own macros
 * would report every error as "not found". */
static inline int compat_get_bytes(const char* key, opal_process_name_t peer, int seconds, void** bytes, size_t* size) {
    opal_value_t *const wait = OBJ_NEW(opal_value_t), *value = NULL;
    if (!wait) return OPAL_ERR_OUT_OF_RESOURCE;
    const bool yes = true;
    wait->key = strdup(seconds ? OPAL_PMIX_TIMEOUT : OPAL_PMIX_IMMEDIATE);
    opal_value_load(wait, seconds ? (void*)&seconds : (void*)&yes, seconds ? OPAL_INT : OPAL_BOOL);
    opal_list_t options;
    OBJ_CONSTRUCT(&options, opal_list_t);
    opal_list_append(&options, &wait->super);
    const int error = wait->key ? opal_pmix.get(&peer, key, &options, &value) : OPAL_ERR_OUT_OF_RESOURCE;
    OPAL_LIST_DESTRUCT(&options);
    if (error || !value) return error;
    if (value->type == OPAL_BYTE_OBJECT) {
        *bytes = value->data.bo.bytes;
        *size = value->data.bo.size;
        value->data.bo.bytes = NULL;
    }
    OBJ_RELEASE(value);
    return OPAL_SUCCESS;
}

static inline bool compat_is_oversubscribed(void) {
    const char* const verdict = getenv("OMPI_MCA_mpi_oversubscribe");
    return verdict && strcmp(verdict, "1") == 0;
}

static inline unsigned compat_communicator_index(const ompi_communicator_t* comm) {
    return comm->c_contextid;
}

static inline uint32_t compat_communicator_id(const ompi_communicator_t* comm) {
    return comm->c_contextid;
}

/* With mpi_assert_allow_overtaking, ob1 gives up the order of collectives' messages too. */
static inline bool compat_may_overtake(const ompi_communicator_t* comm) {
    return OMPI_COMM_CHECK_ASSERT_ALLOW_OVERTAKE(comm);
}

static inline void compat_remove_after_job(char* path) {
    if (opal_pmix.register_cleanup) opal_pmix.register_cleanup(path, false, false, false);
}

static inline void compat_let_key_end_with_mpi(void) {}

static inline bool compat_fault_tolerance_is_on(void) {
    return false;
}

static inline void compat_notice_failure(ompi_request_t* request) {
    (void)request;
}

/* The kind of device that Open MPI knows, as version 5 names it. */
static inline const char* compat_accelerator(void) {
#if OPAL_CUDA_SUPPORT
    if (opal_cuda_support && simx_cuda_driver()) return "cuda";
#endif
    return "null";
}

/* If so, it also makes the device's context current in a thread that has none. */
static inline bool compat_is_on_device(const void* address) {
#if OPAL_CUDA_SUPPORT
    return opal_cuda_check_one_buf((char*)address, NULL);
#else
    (void)address;
    return false;
#endif
}

/* Returns whether it has succeeded. */
static inline bool compat_copy_with_device(void* to, const void* from, size_t size) {
#if OPAL_CUDA_SUPPORT
    return simx_cuda_copy(to, from, size);
#else
    (void)to, (void)from, (void)size;
    return false;
#endif
}

#elif OMPI_MAJOR_VERSION == 5 || OMPI_MAJOR_VERSION == 6

#include "ompi/instance/instance.h"
#include "ompi/runtime/ompi_rte.h"
#include "ompi/runtime/params.h"
#include "opal/mca/accelerator/accelerator.h"
#include "opal/mca/accelerator/base/base.h"
#include "opal/mca/pmix/pmix-internal.h"
#include "opal/runtime/opal_params_core.h"

#if OMPI_MAJOR_VERSION == 5
#define SIMX_COLL_API_VERSION MCA_COLL_BASE_VERSION_2_4_0
#else
#define SIMX_COLL_API_VERSION MCA_COLL_BASE_VERSION_3_0_0
#endif
#define SIMX_PMIX_EVERYWHERE PMIX_GLOBAL
#define SIMX_PMIX_THIS_NODE PMIX_LOCAL
#define SIMX_PMIX_NOT_FOUND PMIX_ERR_NOT_FOUND
#define SIMX_PMIX_LOCALITY PMIX_LOCALITY_STRING
#define SIMX_PMIX_LOCAL_PEERS PMIX_LOCAL_PEERS
#define SIMX_PMIX_STRING PMIX_STRING
/* It steps through short runs of a datatype in whole basic elements, whatever their stride in bytes. */
#define COMPAT_CONVERTOR_ROUNDS_STRIDES true
#define COMPAT_CLASSES(X)

static inline bool compat_runtime_is_up(void) {
    return PMIx_Initialized();
}

static inline int compat_get_bytes(const char* key, opal_process_name_t peer, int seconds, void** bytes, size_t* size) {
    const bool yes = true;
    pmix_info_t wait;
    PMIX_INFO_CONSTRUCT(&wait);
    PMIx_Info_load(&wait, seconds ? PMIX_TIMEOUT : PMIX_IMMEDIATE, seconds ? (void*)&seconds : (void*)&yes,
                   seconds ? PMIX_INT : PMIX_BOOL);
    pmix_proc_t process;
    OPAL_PMIX_CONVERT_NAME(&process, &peer);
    pmix_value_t* value = NULL;
    const int error = PMIx_Get(&process, key, &wait, 1, &value);
    if (error || !value) return error;
    if (value->type == PMIX_BYTE_OBJECT) {
        *bytes = value->data.bo.bytes;
        *size = value->data.bo.size;
        value->data.bo.bytes = NULL;
    }
    PMIX_VALUE_RELEASE(value);
    return PMIX_SUCCESS;
}

static inline bool compat_is_oversubscribed(void) {
    return ompi_mpi_oversubscribed;
}

static inline unsigned compat_communicator_index(const ompi_communicator_t* comm) {
    return comm->c_index;
}

/* A communicator that is made from a group has another index on each rank, and a long id that PMIx gives out once. */
static inline uint32_t compat_communicator_id(const ompi_communicator_t* comm) {
    if (OMPI_COMM_IS_GLOBAL_INDEX(comm)) return comm->c_index;
    const uint64_t derived = comm->c_contextid.cid_sub.u64 * 0x9e3779b97f4a7c15;
    return (uint32_t)(comm->c_contextid.cid_base + (derived >> 32)) | SIMX_UNIQUE_ID;
}

static inline bool compat_may_overtake(const ompi_communicator_t* comm) {
    (void)comm;
    return false;
}

static inline void compat_remove_after_job(char* path) {
    opal_pmix_register_cleanup(path, false, false, false);
}

/* For a new attribute key that nobody will free, and that would then keep part of Open MPI from closing. */
static inline void compat_let_key_end_with_mpi(void) {
    ompi_mpi_instance_release();
}

static inline bool compat_fault_tolerance_is_on(void) {
#if OPAL_ENABLE_FT_MPI
    return ompi_ftmpi_enabled;
#else
    return false;
#endif
}

/* Completes a request with an error if its peer has died or its communicator is revoked. */
static inline void compat_notice_failure(ompi_request_t* request) {
#if OPAL_ENABLE_FT_MPI
    (void)ompi_request_is_failed(request);
#else
    (void)request;
#endif
}

static inline const char* compat_accelerator(void) {
    return opal_accelerator_base_selected_component.base_version.mca_component_name;
}

static inline bool compat_is_on_device(const void* address) {
    int device = 0;
    uint64_t flags = 0;
    return opal_accelerator.check_addr(address, &device, &flags) > 0;
}

static inline bool compat_copy_with_device(void* to, const void* from, size_t size) {
    return opal_accelerator.mem_copy(MCA_ACCELERATOR_NO_DEVICE_ID, MCA_ACCELERATOR_NO_DEVICE_ID, to, from, size,
                                     MCA_ACCELERATOR_TRANSFER_UNSPEC) == OPAL_SUCCESS;
}

#else
#error "simx supports Open MPI 4.1, 5.0 and 6.0"
#endif

#if OMPI_MAJOR_VERSION < 6

/* How the bindings pass counts and displacements. The core takes either width. */
typedef int compat_count;
typedef const int *compat_counts, *compat_displacements;
typedef const MPI_Aint* compat_addresses;
#define COMPAT_COUNTS(array) ((simx_numbers){(array), false})
#define COMPAT_DISPLACEMENTS(array) ((simx_numbers){(array), sizeof *(array) > sizeof(int)})

/* Otherwise Open MPI copies a module's functions into the communicator once the module is enabled. */
#define COMPAT_MODULES_INSTALL_THEMSELVES false
/* Whether the bindings write into the request of a `v` or `w` call even if it has ended. */
#define COMPAT_BINDINGS_MARK_ENDED_REQUESTS false
/* The last reduction in the making of a communicator is a minimum in place, or else a maximum. */
#define COMPAT_CONSTRUCTION_ENDS_IN_PLACE true
/* Whether the program has promised a communicator's calls no device memory. */
#define COMPAT_HAS_ONLY_HOST_BUFFERS(comm) false
#define COMPAT_FIRST_BUILT_IN(framework) (*(framework).framework_static_components)

#else

typedef size_t compat_count;
typedef ompi_count_array_t compat_counts;
typedef ompi_disp_array_t compat_displacements, compat_addresses;
#define COMPAT_COUNTS(array) ((simx_numbers){ompi_count_array_ptr(array), ompi_count_array_is_64bit(array)})
#define COMPAT_DISPLACEMENTS(array) ((simx_numbers){ompi_disp_array_ptr(array), ompi_disp_array_is_64bit(array)})

#define COMPAT_MODULES_INSTALL_THEMSELVES true
#define COMPAT_BINDINGS_MARK_ENDED_REQUESTS true
#define COMPAT_CONSTRUCTION_ENDS_IN_PLACE false
#define COMPAT_HAS_ONLY_HOST_BUFFERS(comm) OMPI_COMM_CHECK_ASSERT_NO_ACCEL_BUF(comm)
#define COMPAT_FIRST_BUILT_IN(framework) (**(framework).framework_static_components)

#endif

#endif
