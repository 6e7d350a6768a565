/* Checks that all ranks have the same settings. */
#ifndef SIMX_MCA_AGREEMENT_H
#define SIMX_MCA_AGREEMENT_H

#include "mca/state.h"

void simx_publish_settings(void);
void simx_compare_settings(ompi_communicator_t* comm);

#endif
