#include "mca/slots.h"

typedef struct place {
    uint16_t in_module, in_communicator, of_owner;
} place;

#define PLACE(field)                                                                      \
    {offsetof(mca_coll_base_module_t, field), offsetof(mca_coll_base_comm_coll_t, field), \
     offsetof(mca_coll_base_comm_coll_t, field##_module)}
#define PLACES(name, facts) {PLACE(coll_##name), PLACE(coll_i##name), PLACE(coll_##name##_init)},
static const place places[SIMX_COLLECTIVE_COUNT][SIMX_FORM_COUNT] = {SIMX_COLLECTIVES(PLACES)};

static simx_function function_at(const void* record, size_t offset) {
    simx_function function = NULL;
    memcpy((void*)&function, (const char*)record + offset, sizeof function);
    return function;
}

static void set_function_at(void* record, size_t offset, simx_function function) {
    memcpy((char*)record + offset, (const void*)&function, sizeof function);
}

static mca_coll_base_module_t** owner_at(const ompi_communicator_t* comm, place at) {
    return (mca_coll_base_module_t**)((char*)comm->c_coll + at.of_owner);
}

simx_function simx_function_of(const mca_coll_base_module_t* module, simx_collective collective, simx_form form) {
    return function_at(module, places[collective][form].in_module);
}

void simx_set_function(mca_coll_base_module_t* module, simx_collective collective, simx_form form,
                       simx_function function) {
    set_function_at(module, places[collective][form].in_module, function);
}

simx_slot simx_slot_of(ompi_communicator_t* comm, simx_collective collective, simx_form form) {
    const place at = places[collective][form];
    mca_coll_base_avail_coll_t* entry = NULL;
    SIMX_FOR_EACH_MODULE(entry, comm) {
        if (entry->ac_module == *owner_at(comm, at))
            return (simx_slot){function_at(comm->c_coll, at.in_communicator), entry->ac_module,
                               entry->ac_component_name};
    }
    return (simx_slot){NULL, NULL, "none"};
}

static void install(ompi_communicator_t* comm, mca_coll_base_module_t* module, place at) {
    const simx_function function = function_at(module, at.in_module);
    if (!function) return;
    set_function_at(comm->c_coll, at.in_communicator, function);
    *owner_at(comm, at) = module;
}

static void uninstall(ompi_communicator_t* comm, mca_coll_base_module_t* module, place at) {
    if (*owner_at(comm, at) != module) return;
    set_function_at(comm->c_coll, at.in_communicator, NULL);
    *owner_at(comm, at) = NULL;
}

void simx_set_installed(ompi_communicator_t* comm, mca_coll_base_module_t* module, bool installed) {
    if (!COMPAT_MODULES_INSTALL_THEMSELVES) return;
    void (*const change)(ompi_communicator_t*, mca_coll_base_module_t*, place) = installed ? install : uninstall;
    for (int collective = 0; collective < SIMX_COLLECTIVE_COUNT; ++collective)
        for (int form = 0; form < SIMX_FORM_COUNT; ++form) change(comm, module, places[collective][form]);
    change(comm, module, (place)PLACE(coll_reduce_local));
}
