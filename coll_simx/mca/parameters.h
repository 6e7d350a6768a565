/* The MCA parameters and MPI_T counters. */
#ifndef SIMX_MCA_PARAMETERS_H
#define SIMX_MCA_PARAMETERS_H

#include "mca/state.h"

/* A bad value becomes the reason why the job must not start. */
int simx_register_parameters(const mca_base_component_t* component);

#endif
