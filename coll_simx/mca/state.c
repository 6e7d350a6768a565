#include "mca/state.h"

#include <errno.h>
#include <signal.h>
#include <sys/uio.h>
#include <unistd.h>

#include "opal/util/proc.h"

simx_host simx_state;

/* In one write. Newer C libraries send stderr out 128 bytes at a time, and mpirun then mixes other output into a line.
 * A closed pipe or a full file must not cost the program a signal that it did not cause. */
static void print_line(const char* prefix, const char* text) {
    const int saved_errno = errno;
    sigset_t signals, previous, pending;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, &previous);
    sigpending(&pending);
    const struct iovec parts[] = {{(char*)prefix, strlen(prefix)}, {(char*)text, strlen(text)}, {"\n", 1}};
    (void)!writev(STDERR_FILENO, parts, 3);
    if (sigismember(&pending, SIGPIPE)) sigdelset(&signals, SIGPIPE);
    if (sigismember(&pending, SIGXFSZ)) sigdelset(&signals, SIGXFSZ);
    sigtimedwait(&signals, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    errno = saved_errno;
}

void simx_host_say(simx_host* host, const char* text) {
    (void)host;
    print_line("", text);
}

void simx_tell(const char* text) {
    print_line("simx: ", text);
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
