/* Gives each new communicator its module. */
#ifndef SIMX_MCA_ATTACHMENT_H
#define SIMX_MCA_ATTACHMENT_H

#include "mca/state.h"

mca_coll_base_module_t* simx_query_communicator(ompi_communicator_t* comm, int* priority);

#endif
