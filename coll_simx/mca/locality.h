/* What Open MPI knows about where processes live. */
#ifndef SIMX_MCA_LOCALITY_H
#define SIMX_MCA_LOCALITY_H

#include "mca/module.h"

/* While the component opens. Returns false without memory. */
bool simx_read_locality(void);
opal_process_name_t simx_neighbor_name(int neighbor);
void simx_close_locality(void);

#endif
