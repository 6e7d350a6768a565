/* CUDA under Open MPI 4. */
#ifndef SIMX_MCA_CUDA_H
#define SIMX_MCA_CUDA_H

#include <dlfcn.h>

#include "opal/datatype/opal_convertor.h"
#include "opal/datatype/opal_datatype_cuda.h"

/* Null until a transport has made Open MPI load it. */
static inline void* simx_cuda_driver(void) {
    return dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
}

/* Open MPI's own routine aborts if a copy fails, so this asks the driver. Like Open MPI's
 * stream, the thread's own waits for the default stream alone. */
static inline bool simx_cuda_copy(void* to, const void* from, size_t size) {
    static int (*copy)(void* to, const void* from, size_t size, void* stream), (*synchronize)(void* stream);
    void* const own_stream = (void*)2; /* CU_STREAM_PER_THREAD */
    if (!__atomic_load_n(&copy, __ATOMIC_ACQUIRE)) {
        void* const driver = simx_cuda_driver();
        if (!driver) return false;
        __atomic_store_n(&synchronize, dlsym(driver, "cuStreamSynchronize"), __ATOMIC_RELAXED);
        __atomic_store_n(&copy, dlsym(driver, "cuMemcpyAsync"), __ATOMIC_RELEASE);
    }
    return copy(to, from, size, own_stream) == 0 && synchronize(own_stream) == 0;
}

#endif
