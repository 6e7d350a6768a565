/* Tells the report which components outrank or wrap simx. Those are enabled after simx, which hears nothing of it. */
#ifndef SIMX_MCA_ABOVE_H
#define SIMX_MCA_ABOVE_H

#include "mca/state.h"

/* For a communicator that has all its modules. */
void simx_note_components_above(ompi_communicator_t* comm);
/* For all that exist. */
void simx_note_all_components_above(void);

#endif
