/* The state of the component, and what its files share. */
#ifndef SIMX_MCA_COMPONENT_H
#define SIMX_MCA_COMPONENT_H

#include "mca/compat.h"
#include "simx/core.h"

/* An algorithm parameter's value that leaves the blocking form to the component below. */
enum { SIMX_NONE = -1 };

struct simx_host {
    int priority;
    simx_forced forced[SIMX_COLLECTIVE_COUNT];
    simx_settings settings;
    char* report_file;
    char refusal[2048]; /* why the job must not start */

    simx_process* process;
    bool has_devices;
};

extern simx_host simx_state;
extern mca_coll_base_component_t mca_coll_simx_component;

/* component.c */
_Noreturn void simx_stop_job(const char* reason);

/* parameters.c */
int simx_register_parameters(void);

/* agreement.c */
void simx_publish_settings(void);
void simx_compare_settings(ompi_communicator_t* comm);

/* locality.c */
void simx_read_locality(void);

/* report.c */
void simx_report_at_open(void);
void simx_report_at_finalize(void);
void simx_report_at_close(void);

/* waiting.c */
void simx_close_waiting(void);

static inline int simx_to_mpi_error(int outcome) {
    if (OPAL_LIKELY(outcome >= 0)) return outcome;
    return outcome == SIMX_ERROR_TRUNCATED ? MPI_ERR_TRUNCATE
           : outcome == SIMX_ERROR_MEMORY  ? MPI_ERR_NO_MEM
                                           : MPI_ERR_ARG;
}

#endif
