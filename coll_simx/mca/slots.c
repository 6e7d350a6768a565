#include "mca/slots.h"

#define OFFSETS(name, facts)                                                                        \
    {offsetof(mca_coll_base_module_t, coll_##name), offsetof(mca_coll_base_module_t, coll_i##name), \
     offsetof(mca_coll_base_module_t, coll_##name##_init)},
static const uint16_t offsets[SIMX_COLLECTIVE_COUNT][SIMX_FORM_COUNT] = {SIMX_COLLECTIVES(OFFSETS)};

simx_function simx_function_of(const mca_coll_base_module_t* module, simx_collective collective, simx_form form) {
    simx_function function = NULL;
    memcpy((void*)&function, (const char*)module + offsets[collective][form], sizeof function);
    return function;
}

void simx_set_function(mca_coll_base_module_t* module, simx_collective collective, simx_form form,
                       simx_function function) {
    memcpy((char*)module + offsets[collective][form], (const void*)&function, sizeof function);
}

simx_slot simx_slot_of(ompi_communicator_t* comm, simx_collective collective, simx_form form) {
    simx_slot slot = {0};
    mca_coll_base_avail_coll_t* entry = NULL;
    SIMX_FOR_EACH_MODULE(entry, comm) {
        const simx_function function = simx_function_of(entry->ac_module, collective, form);
        if (function) slot = (simx_slot){function, entry->ac_module, entry->ac_component_name};
    }
    return slot;
}
