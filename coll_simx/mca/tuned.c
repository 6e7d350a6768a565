/* tuned's module starts with its fixed decision functions. When it is enabled, it replaces those for which it has a
 * forced algorithm or a rule (ompi/mca/coll/tuned/coll_tuned_module.c). So a comparison with a fresh module tells what
 * tuned has made of its settings, whatever the format of its file. */
#include "mca/tuned.h"

#include <stdio.h>
#include <unistd.h>

#include "mca/slots.h"
#include "ompi/mca/coll/base/base.h"

static const char file_parameter[] = "coll_tuned_dynamic_rules_filename";

/* Null unless it is registered. */
static const void* value_of(const char* parameter) {
    const void* value = NULL;
    int index = 0;
    if (mca_base_var_find_by_name(parameter, &index) == OPAL_SUCCESS)
        mca_base_var_get_value(index, (void*)&value, NULL, NULL);
    return value;
}

bool simx_tuned_takes_settings(void) {
    const bool* const value = value_of("coll_tuned_use_dynamic_rules");
    return value && *value;
}

static bool is_forced(simx_collective collective, char* parameter, size_t size) {
    snprintf(parameter, size, "coll_tuned_%s_algorithm", simx_collective_name(collective));
    const int* const algorithm = value_of(parameter);
    return algorithm && *algorithm != 0;
}

uint16_t simx_tuned_summary(void) {
    enum { PRIME = 65521 };
    if (!simx_tuned_takes_settings()) return 0;
    const char* const* const file = (const char* const*)value_of(file_parameter);
    uint32_t bits = file && *file && access(*file, R_OK) == 0;
    char parameter[96];
    for (int collective = 0; collective < SIMX_COLLECTIVE_COUNT; ++collective)
        bits = 2 * bits + is_forced(collective, parameter, sizeof parameter);
    return 1 + bits % PRIME;
}

static mca_coll_base_module_t* fresh_module(ompi_communicator_t* comm) {
    mca_base_component_list_item_t* item = NULL;
    int priority = 0;
    OPAL_LIST_FOREACH(item, &ompi_coll_base_framework.framework_components, mca_base_component_list_item_t) {
        if (strcmp(item->cli_component->mca_component_name, "tuned") == 0)
            return ((const mca_coll_base_component_t*)item->cli_component)->collm_comm_query(comm, &priority);
    }
    return NULL;
}

uint32_t simx_tuned_collectives(ompi_communicator_t* comm) {
    uint32_t collectives = 0;
    mca_coll_base_avail_coll_t* entry = NULL;
    SIMX_FOR_EACH_MODULE(entry, comm) {
        if (strcmp(entry->ac_component_name, "tuned") != 0) continue;
        mca_coll_base_module_t* fresh = fresh_module(comm);
        if (!fresh) simx_stop_job("out of memory for a communicator");
        for (int collective = 0; collective < SIMX_COLLECTIVE_COUNT; ++collective)
            if (simx_function_of(entry->ac_module, collective, SIMX_BLOCKING) !=
                simx_function_of(fresh, collective, SIMX_BLOCKING))
                collectives |= 1U << collective;
        OBJ_RELEASE(fresh);
    }
    return collectives;
}

const char* simx_tuned_parameter(simx_collective collective, char* room, size_t size) {
    return is_forced(collective, room, size) ? room : file_parameter;
}
