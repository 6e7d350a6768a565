/* The functions that Open MPI calls. */
#ifndef SIMX_MCA_COLLECTIVES_H
#define SIMX_MCA_COLLECTIVES_H

#include "mca/module.h"

void simx_install_collectives(simx_module* module);

#endif
