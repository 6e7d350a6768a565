/* simx's part in Open MPI's progress loop, and the thread that can run that loop. */
#ifndef SIMX_MCA_PROGRESS_H
#define SIMX_MCA_PROGRESS_H

#include "mca/state.h"

/* With the first communicator. */
void simx_open_progress(void);
/* After a call has been left pending. */
void simx_note_pending(void);
/* Whether this thread keeps its processor in the progress loop. Returns the previous value. */
bool simx_keep_processor(bool keep);
void simx_stop_progress_thread(void);
void simx_close_progress(void);

#endif
