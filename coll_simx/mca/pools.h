/* The pools of this process and its neighbours, which find each other through PMIx. */
#ifndef SIMX_MCA_POOLS_H
#define SIMX_MCA_POOLS_H

#include "mca/state.h"

/* A pool that is a file keeps its name until all neighbours have come, so they come at once. */
void simx_visit_named_pools(void);
void simx_close_pools(void);

#endif
