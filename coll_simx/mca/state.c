#include "mca/state.h"

#include <signal.h>
#include <unistd.h>

#include "opal/util/proc.h"

simx_host simx_state;

void simx_host_say(simx_host* host, const char* text) {
    (void)host;
    simx_print_line("", text);
}

static void die_after(unsigned seconds) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGALRM);
    signal(SIGALRM, SIG_DFL);
    alarm(seconds);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

/* Unlike exit, the runtime's abort ends the peers under any launcher, and runs no handler that could call MPI. */
void simx_stop_job(const char* reason) {
    die_after(15); /* the abort waits for the launcher's answer */
    /* Usually every rank has the same reason. The first of each node ends the job before the others repeat it. */
    if (opal_process_info.my_local_rank != 0) sleep(3);
    simx_tell(reason);
    ompi_rte_abort(EXIT_FAILURE, NULL);
    _exit(EXIT_FAILURE);
}
