#include "mca/above.h"

#include <stdio.h>

#include "mca/slots.h"

/* These do something of their own, and then always pass the call down. */
static bool is_wrapper(const char* component) {
    static const char* const wrappers[] = {"accelerator", "cuda", "demo", "monitoring", "sync"};
    for (size_t i = 0; i < sizeof wrappers / sizeof *wrappers; ++i)
        if (strcmp(component, wrappers[i]) == 0) return true;
    return false;
}

/* From the top down to the first component that serves the function. */
static void note_function(ompi_communicator_t* comm, const mca_coll_base_avail_coll_t* own, simx_collective collective,
                          simx_form form) {
    mca_coll_base_avail_coll_t* entry = NULL;
    OPAL_LIST_FOREACH_REV(entry, comm->c_coll->module_list, mca_coll_base_avail_coll_t) {
        if (entry == own) return;
        /* A module that installs itself need not list its functions, and then only the topmost shows. */
        if (!simx_function_of(entry->ac_module, collective, form) &&
            simx_slot_of(comm, collective, form).module != entry->ac_module)
            continue;
        char priority[32];
        snprintf(priority, sizeof priority, "priority %d", entry->ac_priority);
        const simx_other other = {
            is_wrapper(entry->ac_component_name) ? SIMX_WRAPPED : SIMX_OUTRANKED, entry->ac_component_name,
            entry->ac_priority < own->ac_priority ? "ompi_comm_coll_preference" : priority, comm == MPI_COMM_WORLD};
        simx_report_other(simx_state.process, &other, collective, form);
        if (other.relation == SIMX_OUTRANKED) return;
    }
}

void simx_note_components_above(ompi_communicator_t* comm) {
    if (!comm || comm == MPI_COMM_SELF || !comm->c_coll || !comm->c_coll->module_list) return;
    mca_coll_base_avail_coll_t* entry = NULL;
    SIMX_FOR_EACH_MODULE(entry, comm) {
        if (strcmp(entry->ac_component_name, "simx") != 0) continue;
        for (int collective = 0; collective < SIMX_COLLECTIVE_COUNT; ++collective)
            for (int form = 0; form < SIMX_FORM_COUNT; ++form) note_function(comm, entry, collective, form);
    }
}

void simx_note_all_components_above(void) {
    for (int index = 0; index < opal_pointer_array_get_size(&ompi_mpi_communicators); ++index)
        simx_note_components_above(ompi_comm_lookup(index));
}
