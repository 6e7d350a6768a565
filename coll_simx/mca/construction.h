/* Open MPI's own calls while it builds a communicator. */
#ifndef SIMX_MCA_CONSTRUCTION_H
#define SIMX_MCA_CONSTRUCTION_H

#include "mca/request.h"

/* Takes the place of simx_begin_nonblocking for an iallreduce. `caller` is where the component's function returns to.
 */
int simx_begin_iallreduce(simx_module* module, simx_call* call, ompi_request_t** handle, const void* caller);
/* Whether that takes the call for one of Open MPI's own. */
bool simx_builds_communicator(const simx_module* module, const simx_call* call, const void* caller);

#endif
