#include "mca/devices.h"

#include <sys/auxv.h>
#include <unistd.h>

#include "mca/exchange.h"
#include "mca/locality.h"
#include "mca/request.h"
#include "mca/tags.h"

static const char key[] = "coll.simx.devices";
static bool published;

/* A program may load its GPU's runtime after MPI_Init, but the driver's file is there before. */
static bool has_driver(const char* file) {
    return access(file, R_OK | W_OK) == 0;
}

static simx_devices detect(void) {
    if (simx_state.devices_wish != SIMX_DETECT_DEVICES)
        return simx_state.devices_wish == SIMX_HOST_MEMORY_ONLY ? SIMX_NO_DEVICES : SIMX_UNKNOWN_DEVICES;
    const char* const known = compat_accelerator();
    if ((strcmp(known, "cuda") != 0 && has_driver("/dev/nvidiactl")) ||
        (strcmp(known, "rocm") != 0 && has_driver("/dev/kfd")))
        return SIMX_UNKNOWN_DEVICES;
    return strcmp(known, "null") != 0 ? SIMX_KNOWN_DEVICES : SIMX_NO_DEVICES;
}

/* Open MPI 4 does not know its devices yet, so here they count as unknown ones. */
void simx_publish_devices(void) {
    published = detect() != SIMX_NO_DEVICES;
    simx_publish(key, &published, sizeof published, false);
}

/* A node's ranks agree through PMIx, and nodes when they learn each other's locations. */
void simx_agree_on_devices(void) {
    bool on_node = published;
    for (int neighbor = 0; neighbor < simx_state.settings.neighbors && !on_node; ++neighbor)
        if (neighbor != simx_state.settings.own_neighbor)
            simx_look_up(key, simx_neighbor_name(neighbor), &on_node, sizeof on_node);
    simx_state.devices = detect();
    simx_process_expect_devices(simx_state.process, simx_state.devices, on_node);
}

/* No driver maps memory into the program's static data or its heap. */
static bool is_surely_in_host(uintptr_t address) {
    return getauxval(AT_PHDR) <= address && address < (uintptr_t)sbrk(0);
}

static void mark(simx_type* type, uintptr_t base, simx_module* module, const simx_call* call) {
    const uintptr_t address = base + type->true_lb;
    const bool is_known = compat_is_on_device((void*)address);
    /* Open MPI itself has the processor combine and pack what it takes for host memory. */
    type->on_device = is_known || (simx_state.devices == SIMX_UNKNOWN_DEVICES && type->layout == SIMX_DENSE &&
                                   !call->op.handle && !is_surely_in_host(address));
    if (!type->on_device) return;
    type->device = (simx_device){.layout = type->layout, .network = is_known ? NULL : &module->network};
    type->layout = SIMX_GAPPED;
}

/* The base itself may lie outside the allocation. */
static void mark_buffer(simx_buffer* buffer, simx_module* module, const simx_call* call) {
    const uintptr_t base = (uintptr_t)buffer->base;
    if (buffer->shape == SIMX_UNUSED) return;
    if (buffer->shape < SIMX_VARYING) return mark(&buffer->type, base, module, call);
    for (int i = 0, count = simx_block_count(module, call, buffer); i < count; ++i) {
        if (simx_number(&buffer->counts, i) == 0) continue;
        const ptrdiff_t displacement = simx_number(&buffer->displacements, i);
        if (buffer->shape == SIMX_VARYING)
            return mark(&buffer->type, base + displacement * buffer->type.extent, module, call);
        mark(&buffer->types[i], base + displacement, module, call);
    }
}

void simx_mark_device_buffers(simx_module* module, simx_call* call) {
    if (simx_state.devices == SIMX_KNOWN_DEVICES && COMPAT_HAS_ONLY_HOST_BUFFERS(module->network.comm)) return;
    mark_buffer(&call->send, module, call);
    mark_buffer(&call->receive, module, call);
}

/* This may run inside Open MPI's progress loop, where a thread must not wait for a request in the usual way. */
static int finish(simx_message* message) {
    size_t received = 0;
    int outcome = SIMX_SUCCESS;
    while (message && (outcome = simx_host_test(message, &received)) == SIMX_PENDING) opal_progress();
    return outcome;
}

/* Only the PML can reach memory that Open MPI does not know, so the rank sends to itself, as nothing else does. */
static bool copy_by_message(simx_network* network, void* to, const void* from, size_t size) {
    static unsigned copies;
    const int self = ompi_comm_rank(network->local);
    const int tag = (int)(__atomic_fetch_add(&copies, 1, __ATOMIC_RELAXED) % (unsigned)simx_tag_count());
    simx_message *receive = NULL, *send = NULL;
    if (simx_host_receive(network, self, tag, to, size, NULL, &receive)) return false;
    const bool sent = !simx_host_send(network, self, tag, from, size, NULL, SIMX_FITS, &send) && !finish(send);
    if (!sent) simx_host_cancel(receive);
    return !finish(receive) && sent;
}

void simx_copy_with_device(const simx_type* type, void* to, const void* from, size_t size) {
    const simx_device* const device = &type->device;
    if (size == 0) return;
    /* A thread that only advances the call has no context yet. */
    if (!device->network && opal_using_threads() && !compat_is_on_device(to)) compat_is_on_device(from);
    const bool copied =
        device->network ? copy_by_message(device->network, to, from, size) : compat_copy_with_device(to, from, size);
    if (!copied && device->failure) *device->failure = MPI_ERR_OTHER;
}
