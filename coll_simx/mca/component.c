/* The component's life: open, query and close. loader.c hands it to Open MPI. */
#include "mca/agreement.h"
#include "mca/attachment.h"
#include "mca/datatype.h"
#include "mca/devices.h"
#include "mca/fit.h"
#include "mca/locality.h"
#include "mca/parameters.h"
#include "mca/pools.h"
#include "mca/progress.h"
#include "mca/report.h"
#include "mca/request.h"
#include "mca/tuned.h"

extern const mca_coll_base_component_t simx_component;

static int register_component(void) {
    const char* const misfit = simx_misfit();
    if (!misfit) return simx_register_parameters(&simx_component.collm_version);
    simx_step_aside("loaded into another configuration of it (%s differs)", misfit);
    return OMPI_ERR_NOT_AVAILABLE;
}

static int open_component(void) {
    if (!compat_runtime_is_up()) return OMPI_SUCCESS; /* ompi_info opens components too */
    if (simx_state.priority < 0) {                    /* off, whatever is wrong with the other settings */
        simx_report_being_off();
        return OMPI_SUCCESS;
    }
    simx_state.tuned_takes_settings = simx_tuned_takes_settings();
    simx_state.settings.threads = &opal_uses_threads;
    simx_state.settings.crowded = &ompi_mpi_yield_when_idle;
    simx_state.settings.oversubscribed = compat_is_oversubscribed();
    simx_state.settings.never_shares = compat_fault_tolerance_is_on(); /* only the PML notices that a peer has died */
    const char* const preloaded = getenv("LD_PRELOAD");
    simx_state.settings.tracks_definedness = preloaded && strstr(preloaded, "vgpreload_memcheck");
    if (!simx_read_locality()) simx_stop_job("out of memory");
    if (!simx_state.refusal[0])
        simx_state.process =
            simx_process_create(&simx_state, &simx_state.settings, simx_state.refusal, sizeof simx_state.refusal);
    if (!simx_state.process) simx_stop_job(simx_state.refusal);
    /* An algorithm that is forced later comes from a tool, which tries them all and reads the counter. */
    for (int collective = 0; collective < SIMX_COLLECTIVE_COUNT; ++collective)
        if (simx_state.forced[collective].algorithm == SIMX_AUTO)
            simx_process_hush_fallback(simx_state.process, collective);
    simx_report_at_open();
    simx_publish_settings();
    simx_publish_devices();
    return OMPI_SUCCESS;
}

static int query_component(bool progress_threads, bool mpi_threads) {
    (void)progress_threads, (void)mpi_threads;
    return simx_state.process ? OMPI_SUCCESS : OMPI_ERR_NOT_AVAILABLE;
}

static int close_component(void) {
    if (!simx_state.process) return OMPI_SUCCESS;
    simx_close_progress();
    simx_report_at_close();
    simx_close_requests();
    simx_close_indexes();
    simx_process_destroy(simx_state.process);
    simx_state.process = NULL;
    simx_state.has_communicators = false;
    simx_close_pools();
    simx_close_locality();
    return OMPI_SUCCESS;
}

__attribute__((visibility("default"))) const mca_coll_base_component_t simx_component = {
    .collm_version = {SIMX_COLL_API_VERSION, .mca_component_name = "simx",
                      MCA_BASE_MAKE_VERSION(component, SIMX_MAJOR_VERSION, SIMX_MINOR_VERSION, SIMX_PATCH_VERSION),
                      .mca_open_component = open_component, .mca_close_component = close_component,
                      .mca_register_component_params = register_component},
    .collm_init_query = query_component,
    .collm_comm_query = simx_query_communicator,
};
