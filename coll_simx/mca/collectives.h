/* The functions that Open MPI calls. */
#ifndef SIMX_MCA_COLLECTIVES_H
#define SIMX_MCA_COLLECTIVES_H

#include "mca/module.h"

void simx_offer_collectives(simx_module* module);
/* Replaces a function with one that first asks the rules whether the call goes to the module's `below`. */
void simx_offer_choosing(simx_module* module, simx_collective collective, simx_form form);

#endif
