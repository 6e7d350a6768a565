/* The state of the component. The other files of this folder build on this one, and component.c on all of them. */
#ifndef SIMX_MCA_STATE_H
#define SIMX_MCA_STATE_H

#include "mca/compat.h"
#include "mca/output.h"
#include "simx/core.h"

/* An algorithm parameter's value that leaves the blocking form to the component below. */
enum { SIMX_NONE = -1 };

struct simx_host {
    int priority, verbose;
    simx_forced forced[SIMX_COLLECTIVE_COUNT];
    simx_settings settings;
    bool progress_thread;
    int devices_wish;
    char* report_file;
    char refusal[2048]; /* why the job must not start */

    simx_process* process;
    simx_devices devices;
    bool has_communicators;
    bool tuned_takes_settings;
};

extern simx_host simx_state;

static inline bool simx_describes_job(void) {
    return simx_state.settings.report || simx_state.verbose > 0;
}

_Noreturn void simx_stop_job(const char* reason);

static inline int simx_to_mpi_error(int outcome) {
    if (OPAL_LIKELY(outcome >= 0)) return outcome;
    return outcome == SIMX_ERROR_TRUNCATED ? MPI_ERR_TRUNCATE
           : outcome == SIMX_ERROR_MEMORY  ? MPI_ERR_NO_MEM
                                           : MPI_ERR_ARG;
}

#endif
