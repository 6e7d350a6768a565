/* The component's life: open, query and close. */
#include "mca/component.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>

#include "mca/datatype.h"
#include "mca/module.h"
#include "mca/request.h"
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
    print_line("simx: ", reason);
    ompi_rte_abort(EXIT_FAILURE, NULL);
    _exit(EXIT_FAILURE);
}

/* Open MPI has no internal ABI, not even between patch releases or between debug and release builds. */
static bool fits_this_open_mpi(void) {
    char running[MPI_MAX_LIBRARY_VERSION_STRING] = "", built[64];
    int length = 0;
    PMPI_Get_library_version(running, &length);
    length = snprintf(built, sizeof built, "Open MPI v%d.%d.%d", OMPI_MAJOR_VERSION, OMPI_MINOR_VERSION,
                      OMPI_RELEASE_VERSION);
    const bool same_version = strncmp(running, built, length) == 0 && (running[length] < '0' || running[length] > '9');
    if (same_version && mca_coll_base_module_t_class.cls_sizeof == sizeof(mca_coll_base_module_t) &&
        ompi_communicator_t_class.cls_sizeof == sizeof(ompi_communicator_t) &&
        ompi_request_t_class.cls_sizeof == sizeof(ompi_request_t))
        return true;
    char text[512];
    snprintf(text, sizeof text, "built for %s but loaded into %s%.*s, so it steps aside; rebuild simx", built,
             same_version ? "another configuration of " : "", (int)strcspn(running, ","), running);
    print_line("simx: ", text);
    return false;
}

static int register_component(void) {
    return fits_this_open_mpi() ? simx_register_parameters() : OMPI_ERR_NOT_AVAILABLE;
}

static int open_component(void) {
    if (!compat_runtime_is_up()) return OMPI_SUCCESS; /* ompi_info opens components too */
    if (simx_state.priority < 0) return OMPI_SUCCESS; /* off, whatever is wrong with the other settings */
    simx_state.settings.threads = &opal_uses_threads;
    simx_state.settings.crowded = &ompi_mpi_yield_when_idle;
    if (!simx_state.refusal[0])
        simx_state.process =
            simx_process_create(&simx_state, &simx_state.settings, simx_state.refusal, sizeof simx_state.refusal);
    if (!simx_state.process) simx_stop_job(simx_state.refusal);
    /* An algorithm that is forced later comes from a tool, which tries them all and reads the counter. */
    for (int collective = 0; collective < SIMX_COLLECTIVE_COUNT; ++collective)
        if (simx_state.forced[collective].algorithm == SIMX_AUTO)
            simx_process_hush_fallback(simx_state.process, collective);
    simx_report_at_open();
    simx_read_locality();
    simx_publish_settings();
    return OMPI_SUCCESS;
}

static int query_component(bool progress_threads, bool mpi_threads) {
    (void)progress_threads, (void)mpi_threads;
    simx_state.has_devices = compat_has_devices();
    return simx_state.process ? OMPI_SUCCESS : OMPI_ERR_NOT_AVAILABLE;
}

static int close_component(void) {
    if (!simx_state.process) return OMPI_SUCCESS;
    simx_report_at_close();
    simx_close_requests();
    simx_close_waiting();
    simx_close_indexes();
    simx_process_destroy(simx_state.process);
    simx_state.process = NULL;
    return OMPI_SUCCESS;
}

__attribute__((visibility("default"))) mca_coll_base_component_t mca_coll_simx_component = {
    .collm_version = {SIMX_COLL_API_VERSION, .mca_component_name = "simx",
                      MCA_BASE_MAKE_VERSION(component, SIMX_MAJOR_VERSION, SIMX_MINOR_VERSION, SIMX_PATCH_VERSION),
                      .mca_open_component = open_component, .mca_close_component = close_component,
                      .mca_register_component_params = register_component},
    .collm_init_query = query_component,
    .collm_comm_query = simx_query_communicator,
};
