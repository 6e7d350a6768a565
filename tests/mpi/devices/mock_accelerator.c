/* An accelerator component that makes the mock device known to Open MPI 5 and 6. */
#include "opal_config.h"

#if OPAL_MAJOR_VERSION >= 5
#include "mock.h"
#include "opal/constants.h"
#include "opal/mca/accelerator/accelerator.h"

__attribute__((visibility("default"))) mock_log mock_copies;

static int check_address(const void* address, int* device, uint64_t* flags) {
    *device = 0;
    *flags = 0;
    return mock_holds(address);
}

static int copy(int to_device, int from_device, void* to, const void* from, size_t size,
                opal_accelerator_transfer_type_t type) {
    (void)to_device, (void)from_device, (void)type;
    return mock_copy(&mock_copies, to, from, size) ? OPAL_SUCCESS : OPAL_ERROR;
}

/* ob1 asks for these at its start. It never sees the device's memory, and so never uses them. */
static int create_stream(int device, opal_accelerator_stream_t** stream) {
    (void)device;
    *stream = OBJ_NEW(opal_accelerator_stream_t);
    return OPAL_SUCCESS;
}

#if OPAL_MAJOR_VERSION >= 6
static int create_event(int device, opal_accelerator_event_t** event, bool for_other_processes) {
    (void)for_other_processes;
#else
static int create_event(int device, opal_accelerator_event_t** event) {
#endif
    (void)device;
    *event = OBJ_NEW(opal_accelerator_event_t);
    return OPAL_SUCCESS;
}

static int pin(int device, void* address, size_t size) {
    (void)device, (void)address, (void)size;
    return OPAL_SUCCESS;
}

static int unpin(int device, void* address) {
    return pin(device, address, 0);
}

#if OPAL_MAJOR_VERSION >= 6
static void describe_memory(ompi_memkind_t* kind) {
    kind->im_name = strdup("cuda");
    kind->im_no_restrictors = true;
    kind->im_num_restrictors = 0;
}
#endif

static opal_accelerator_base_module_t* start(void) {
    static opal_accelerator_base_module_t module = {.check_addr = check_address,
                                                    .create_stream = create_stream,
                                                    .create_event = create_event,
                                                    .mem_copy = copy,
                                                    .mem_move = copy,
                                                    .host_register = pin,
                                                    .host_unregister = unpin};
#if OPAL_MAJOR_VERSION >= 6
    module.get_memkind = describe_memory;
#endif
    return &module;
}

static void stop(opal_accelerator_base_module_t* module) {
    (void)module;
}

__attribute__((visibility("default"))) opal_accelerator_base_component_t mca_accelerator_mock_component = {
    .base_version = {OPAL_ACCELERATOR_BASE_VERSION_1_0_0, .mca_component_name = "mock"},
    .accelerator_init = start,
    .accelerator_finalize = stop};
#endif
