/* Modules are made inside Open MPI's progress loop, at a different moment on each rank, so nothing here communicates.
 * The exception is MPI_COMM_WORLD's, which all ranks make in MPI_Init. */
#include "mca/attachment.h"

#include "mca/above.h"
#include "mca/agreement.h"
#include "mca/attributes.h"
#include "mca/below.h"
#include "mca/collectives.h"
#include "mca/devices.h"
#include "mca/pools.h"
#include "mca/progress.h"
#include "mca/report.h"
#include "mca/tags.h"

static void construct(simx_module* module) {
    memset((char*)module + sizeof module->super, 0, sizeof *module - sizeof module->super);
    opal_atomic_lock_init(&module->construction.lock, OPAL_ATOMIC_LOCK_UNLOCKED);
}

static void destruct(simx_module* module) {
    simx_communicator_destroy(module->core);
    free(module->neighbors);
    free(module->types);
    free(module->below);
}

static OBJ_CLASS_INSTANCE(simx_module, mca_coll_base_module_t, construct, destruct);

/* The attributes of MPI_COMM_SELF are deleted at the start of MPI_Finalize, while MPI still works, and the first one
 * set is deleted last. */
static int at_finalize(void* self, int key, void* value, void* unused) {
    (void)self, (void)key, (void)value, (void)unused;
    simx_stop_progress_thread();
    simx_report_at_finalize();
    return MPI_SUCCESS;
}

/* By the time that the module is disabled, those above it may be gone. */
static int at_free(void* comm, int key, void* value, void* unused) {
    (void)key, (void)value, (void)unused;
    simx_note_components_above(comm);
    return MPI_SUCCESS;
}

static void watch(ompi_communicator_t* comm, simx_on_deletion on_deletion) {
    int key = simx_create_key(COMM_ATTR, on_deletion);
    if (key == MPI_KEYVAL_INVALID) return;
    ompi_attr_set_c(COMM_ATTR, comm, &comm->c_keyhash, key, NULL, false);
    ompi_attr_free_keyval(COMM_ATTR, &key, false);
}

static int enable(mca_coll_base_module_t* base, ompi_communicator_t* comm) {
    simx_module* const module = (simx_module*)base;
    const simx_group group = {.rank = module->rank,
                              .size = module->network.local_size,
                              .remote_size = module->inter ? module->peers : 0,
                              .tags = simx_tag_count(),
                              .id = compat_communicator_id(comm)};
    module->core = simx_communicator_create(simx_state.process, &module->network, &group, module->forced);
    /* Stepping aside on this rank alone would leave the others waiting. */
    if (!module->core) simx_stop_job("out of memory for a communicator");
    if (comm == MPI_COMM_SELF && (simx_state.settings.report || simx_state.progress_thread)) watch(comm, at_finalize);
    if (comm != MPI_COMM_SELF && comm != MPI_COMM_WORLD && simx_state.settings.report) watch(comm, at_free);
    simx_make_way(module);
    if (comm == MPI_COMM_WORLD && simx_may_leave_calls()) simx_compare_components_below(module);
    simx_report_at_enable(comm);
    if (comm == MPI_COMM_WORLD && simx_locate(module->core) != SIMX_SUCCESS)
        simx_stop_job("cannot learn where the job's ranks live");
    simx_set_installed(comm, base, true);
    return OMPI_SUCCESS;
}

static int disable(mca_coll_base_module_t* base, ompi_communicator_t* comm) {
    simx_set_installed(comm, base, false);
    return OMPI_SUCCESS;
}

mca_coll_base_module_t* simx_query_communicator(ompi_communicator_t* comm, int* priority) {
    enum { TUNED_PRIORITY = 30, SELF_PRIORITY = 75 };
    simx_compare_settings(comm);
    if (!__atomic_exchange_n(&simx_state.has_communicators, true, __ATOMIC_RELAXED)) {
        simx_agree_on_devices();
        simx_visit_named_pools();
        simx_open_progress();
    }
    *priority = simx_state.priority;
    if (*priority < 0) return NULL;
    /* Where simx is to replace the stock algorithms, it replaces the one for single ranks too. */
    if (!OMPI_COMM_IS_INTER(comm) && ompi_comm_size(comm) == 1 && *priority > TUNED_PRIORITY &&
        *priority <= SELF_PRIORITY)
        *priority = SELF_PRIORITY + 1;

    simx_module* const module = OBJ_NEW(simx_module);
    if (!module) simx_stop_job("out of memory for a communicator");
    module->network = (simx_network){comm, comm, ompi_comm_size(comm), false};
    module->rank = ompi_comm_rank(comm);
    module->inter = OMPI_COMM_IS_INTER(comm);
    module->peers = module->inter ? ompi_comm_remote_size(comm) : ompi_comm_size(comm);
    module->alone = module->peers == 1 && !module->inter && !simx_observes_calls(&simx_state.settings) &&
                    simx_state.devices == SIMX_NO_DEVICES;
    memcpy(module->forced, simx_state.forced, sizeof module->forced);
    module->super.coll_module_enable = enable;
    module->super.coll_module_disable = disable;
    simx_offer_collectives(module);
    return &module->super;
}
