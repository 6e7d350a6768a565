/* Leaves calls to the components below simx. */
#ifndef SIMX_MCA_BELOW_H
#define SIMX_MCA_BELOW_H

#include "mca/module.h"
#include "mca/slots.h"

/* Where a communicator's calls go if a rule says `none`. Open MPI's list of the communicator's modules keeps those
 * alive for as long as there can be calls, so simx holds no reference, and does not change when they are destroyed. */
typedef struct simx_below {
    simx_slot slots[SIMX_COLLECTIVE_COUNT][SIMX_FORM_COUNT];
    uint32_t entered; /* the collectives, as bits, whose blocking call is down there now */
} simx_below;

/* Whether the settings can leave any call. */
bool simx_may_leave_calls(void);
/* While the module is enabled: withdraws its functions where all calls are left, and has them ask the rules where some
 * are. */
void simx_make_way(simx_module* module);

#endif
