/* simx's part in Open MPI's progress loop, and the thread that can run that loop. */
#ifndef SIMX_MCA_PROGRESS_H
#define SIMX_MCA_PROGRESS_H

#include "mca/state.h"

/* With the first communicator. */
void simx_open_progress(void);
/* After a call has been left pending. */
void simx_note_pending(void);
/* While held, this thread's progress loop gives no call a turn and keeps the processor. Returns the previous value. */
bool simx_hold_progress(bool hold);
void simx_stop_progress_thread(void);
void simx_close_progress(void);

#endif
