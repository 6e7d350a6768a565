#include "mca/below.h"

#include <stdio.h>

#include "mca/collectives.h"
#include "mca/tuned.h"

enum { NAME_SIZE = 96 };

bool simx_may_leave_calls(void) {
    bool may = simx_state.tuned_takes_settings;
    for (int collective = 0; collective < SIMX_COLLECTIVE_COUNT; ++collective)
        may |= simx_state.forced[collective].algorithm == SIMX_NONE ||
               simx_rules_may_leave(simx_state.process, collective);
    return may;
}

static void withdraw(simx_module* module, simx_collective collective, const char* parameter) {
    ompi_communicator_t* const comm = module->network.comm;
    const simx_slot slot = simx_slot_of(comm, collective, SIMX_BLOCKING);
    if (!slot.function) return;
    simx_set_function(&module->super, collective, SIMX_BLOCKING, NULL);
    /* Every job has MPI_COMM_SELF, whose component is no news. */
    if (!simx_describes_job() || comm == MPI_COMM_SELF) return;
    const simx_other other = {SIMX_LEFT, slot.component, parameter, comm == MPI_COMM_WORLD};
    simx_report_other(simx_state.process, &other, collective, SIMX_BLOCKING);
}

static void follow_rules(simx_module* module, simx_collective collective) {
    if (!module->below) module->below = calloc(1, sizeof *module->below);
    if (!module->below) simx_stop_job("out of memory for a communicator");
    for (int form = 0; form < SIMX_FORM_COUNT; ++form) {
        const simx_slot slot = simx_slot_of(module->network.comm, collective, form);
        /* libnbc only fills in for components that lack these forms, and is not what a rule has in mind. */
        if (!slot.function || strcmp(slot.component, "libnbc") == 0) continue;
        module->below->slots[collective][form] = slot;
        simx_offer_choosing(module, collective, form);
    }
}

static bool is_named(const simx_module* module, simx_collective collective) {
    const simx_forced forced = module->forced[collective];
    return forced.algorithm != SIMX_AUTO || forced.segment_size != SIMX_AUTO || forced.radix != SIMX_AUTO ||
           simx_rules_name(simx_state.process, collective);
}

void simx_make_way(simx_module* module) {
    const uint32_t tuned = simx_state.tuned_takes_settings ? simx_tuned_collectives(module->network.comm) : 0;
    const bool has_rules = simx_state.settings.rules_file && !module->inter && module->peers > 1;
    for (int collective = 0; collective < SIMX_COLLECTIVE_COUNT; ++collective) {
        const int algorithm = module->forced[collective].algorithm;
        char name[NAME_SIZE];
        if (algorithm == SIMX_NONE) {
            snprintf(name, sizeof name, "coll_simx_%s_algorithm", simx_collective_name(collective));
            withdraw(module, collective, name);
        } else if ((tuned >> collective & 1) && !is_named(module, collective)) {
            withdraw(module, collective, simx_tuned_parameter(collective, name, sizeof name));
        } else if (has_rules && algorithm == SIMX_AUTO && simx_rules_may_leave(simx_state.process, collective)) {
            follow_rules(module, collective);
        }
    }
}
