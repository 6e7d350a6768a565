#include "mca/output.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

/* In one write. Newer C libraries send stderr out 128 bytes at a time, and mpirun then mixes other output into a line.
 * A closed pipe or a full file must not cost the program a signal that it did not cause. */
void simx_print_line(const char* prefix, const char* text) {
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

void simx_tell(const char* text) {
    simx_print_line("simx: ", text);
}

/* As the launcher tells it, since this Open MPI's own records cannot be read. */
static bool is_first_process(void) {
    static const char* const variables[] = {"PMIX_RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID"};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; ++i) {
        const char* const rank = getenv(variables[i]);
        if (rank) return strcmp(rank, "0") == 0;
    }
    return true;
}

void simx_step_aside(const char* reason, ...) {
    static bool has_told;
    if (has_told || !is_first_process()) return;
    has_told = true;
    char cause[1024], text[sizeof cause + 128 + sizeof SIMX_OMPI_IDENTITY];
    va_list values;
    va_start(values, reason);
    vsnprintf(cause, sizeof cause, reason, values);
    va_end(values);
    snprintf(text, sizeof text, "built for Open MPI %s but %s, so it steps aside; rebuild simx", SIMX_OMPI_IDENTITY,
             cause);
    simx_tell(text);
}
