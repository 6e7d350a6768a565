/* Collects the report. */
#ifndef SIMX_MCA_REPORT_H
#define SIMX_MCA_REPORT_H

#include "mca/state.h"

void simx_report_at_open(void);
void simx_report_at_finalize(void);
void simx_report_at_close(void);

#endif
