/* A libcuda.so.1 that makes the mock device known to a CUDA build of Open MPI 4.1. */
#include "mock.h"

enum { SUCCESS, INVALID_VALUE };

mock_log mock_copies;

int cuMemcpyAsync(void* to, const void* from, size_t size, void* stream) {
    (void)stream;
    return mock_copy(&mock_copies, to, from, size) ? SUCCESS : INVALID_VALUE;
}

/* Open MPI asks for the kind of memory first. */
int cuPointerGetAttributes(unsigned count, const int* attributes, void** values, const void* address) {
    enum { DEVICE_MEMORY = 2 };
    (void)count, (void)attributes;
    *(int*)values[0] = mock_holds(address) ? DEVICE_MEMORY : 0;
    return SUCCESS;
}

int cuCtxGetCurrent(void** context) {
    *context = &mock_copies;
    return SUCCESS;
}

/* Open MPI looks all of these up, and needs no more than their success while its PML sees no device memory. */
static int succeed(void) {
    return SUCCESS;
}
__attribute__((alias("succeed"))) int cuCtxGetDevice(void), cuCtxSetCurrent(void), cuDeviceCanAccessPeer(void),
    cuDeviceGet(void), cuEventCreate(void), cuEventDestroy_v2(void), cuEventQuery(void), cuEventRecord(void),
    cuEventSynchronize(void), cuIpcCloseMemHandle(void), cuIpcGetEventHandle(void), cuIpcGetMemHandle(void),
    cuIpcOpenEventHandle(void), cuIpcOpenMemHandle(void), cuMemAlloc_v2(void), cuMemFree_v2(void),
    cuMemGetAddressRange_v2(void), cuMemHostRegister_v2(void), cuMemHostUnregister(void), cuMemcpy(void),
    cuPointerGetAttribute(void), cuPointerSetAttribute(void), cuStreamCreate(void), cuStreamDestroy_v2(void),
    cuStreamSynchronize(void), cuStreamWaitEvent(void);
