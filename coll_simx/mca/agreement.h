/* Checks that all ranks have the same settings. */
#ifndef SIMX_MCA_AGREEMENT_H
#define SIMX_MCA_AGREEMENT_H

#include "mca/module.h"

void simx_publish_settings(void);
void simx_compare_settings(ompi_communicator_t* comm);
/* Waits for two other ranks, so it is only for MPI_COMM_WORLD's module, after simx_make_way. */
void simx_compare_components_below(const simx_module* module);

#endif
