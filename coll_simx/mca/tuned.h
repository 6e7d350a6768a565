/* What a site has set in coll/tuned. */
#ifndef SIMX_MCA_TUNED_H
#define SIMX_MCA_TUNED_H

#include "mca/state.h"

/* Without coll_tuned_use_dynamic_rules, tuned ignores both forced algorithms and its rules file. */
bool simx_tuned_takes_settings(void);
/* A hash of which algorithms are forced and whether the file can be read; 0 if tuned ignores them. */
uint16_t simx_tuned_summary(void);
/* The collectives, as bits, for which tuned follows them on a communicator whose modules are being enabled. */
uint32_t simx_tuned_collectives(ompi_communicator_t* comm);
/* The name of the parameter behind one of those. */
const char* simx_tuned_parameter(simx_collective collective, char* room, size_t size);

#endif
