/* Collects the report. */
#ifndef SIMX_MCA_REPORT_H
#define SIMX_MCA_REPORT_H

#include "mca/state.h"

void simx_report_at_open(void);
/* These two say the line of coll_simx_verbose, in the first process. */
void simx_report_being_off(void);
void simx_report_at_enable(ompi_communicator_t* comm);
void simx_report_at_finalize(void);
void simx_report_at_close(void);

#endif
