/* The functions of modules and communicators, by collective and form. */
#ifndef SIMX_MCA_SLOTS_H
#define SIMX_MCA_SLOTS_H

#include "mca/state.h"

typedef void (*simx_function)(void); /* to be cast to the collective's own type */

typedef struct simx_slot {
    simx_function function;
    mca_coll_base_module_t* module;
    const char* component;
} simx_slot;

simx_function simx_function_of(const mca_coll_base_module_t* module, simx_collective collective, simx_form form);
void simx_set_function(mca_coll_base_module_t* module, simx_collective collective, simx_form form,
                       simx_function function);

/* What the modules that are enabled so far would do with a call. The function is null if none has it. */
simx_slot simx_slot_of(ompi_communicator_t* comm, simx_collective collective, simx_form form);
/* As a module is enabled and disabled: has the communicator call the functions that it offers, or stop. */
void simx_set_installed(ompi_communicator_t* comm, mca_coll_base_module_t* module, bool installed);

/* Those modules, from the lowest priority to the highest. */
#define SIMX_FOR_EACH_MODULE(entry, comm) \
    OPAL_LIST_FOREACH(entry, (comm)->c_coll->module_list, mca_coll_base_avail_coll_t)

#endif
