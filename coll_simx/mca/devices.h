/* Which buffers the processor must not touch, and how their bytes are copied. */
#ifndef SIMX_MCA_DEVICES_H
#define SIMX_MCA_DEVICES_H

#include "mca/module.h"

/* The values of coll_simx_devices. */
enum { SIMX_DETECT_DEVICES, SIMX_HOST_MEMORY_ONLY, SIMX_ASSUME_UNKNOWN_DEVICES };

/* While the component opens. */
void simx_publish_devices(void);
/* When the first communicator is made. */
void simx_agree_on_devices(void);

void simx_mark_device_buffers(simx_module* module, simx_call* call);
/* Completes the description of a call. */
static inline void simx_find_device_buffers(simx_module* module, simx_call* call) {
    if (OPAL_UNLIKELY(simx_state.devices != SIMX_NO_DEVICES)) simx_mark_device_buffers(module, call);
}

/* Either address is in a buffer of that type, or both are. */
void simx_copy_with_device(const simx_type* type, void* to, const void* from, size_t size);

#endif
