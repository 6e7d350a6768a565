/* A coll component that stands to the others as hcoll and UCC do: it has some functions only, no single ranks or
 * intercommunicators, holds the module below it, and passes down what it cannot do. tuned and libnbc do its work.
 * It counts its calls, and the first process prints them at the end. */
#include <stdio.h>

#include "mca/slots.h"

typedef struct vendor_module {
    mca_coll_base_module_t super;
    mca_coll_base_module_t *tuned, *libnbc, *previous_module;
    mca_coll_base_module_allreduce_fn_t previous_allreduce;
} vendor_module;

extern mca_coll_base_component_t mca_coll_vendor_component;
static int priority, modules, allreduces, iallreduces, allreduce_inits, bcasts;
static bool is_first;

static void construct(vendor_module* module) {
    module->tuned = module->libnbc = module->previous_module = NULL;
    ++modules;
}

static void destruct(vendor_module* module) {
    if (module->previous_module) OBJ_RELEASE(module->previous_module);
    --modules;
}

static OBJ_CLASS_INSTANCE(vendor_module, mca_coll_base_module_t, construct, destruct);

static int allreduce(const void* in, void* out, compat_count count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
                     mca_coll_base_module_t* base) {
    const vendor_module* const module = (vendor_module*)base;
    if (op != MPI_SUM) return module->previous_allreduce(in, out, count, type, op, comm, module->previous_module);
    ++allreduces;
    return module->tuned->coll_allreduce(in, out, count, type, op, comm, module->tuned);
}

static int iallreduce(const void* in, void* out, compat_count count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
                      MPI_Request* request, mca_coll_base_module_t* base) {
    mca_coll_base_module_t* const libnbc = ((vendor_module*)base)->libnbc;
    ++iallreduces;
    return libnbc->coll_iallreduce(in, out, count, type, op, comm, request, libnbc);
}

static int allreduce_init(const void* in, void* out, compat_count count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
                          MPI_Info info, MPI_Request* request, mca_coll_base_module_t* base) {
    mca_coll_base_module_t* const libnbc = ((vendor_module*)base)->libnbc;
    ++allreduce_inits;
    return libnbc->coll_allreduce_init(in, out, count, type, op, comm, info, request, libnbc);
}

static int bcast(void* buffer, compat_count count, MPI_Datatype type, int root, MPI_Comm comm,
                 mca_coll_base_module_t* base) {
    mca_coll_base_module_t* const tuned = ((vendor_module*)base)->tuned;
    ++bcasts;
    return tuned->coll_bcast(buffer, count, type, root, comm, tuned);
}

static int enable(mca_coll_base_module_t* base, MPI_Comm comm) {
    vendor_module* const module = (vendor_module*)base;
    mca_coll_base_avail_coll_t* entry = NULL;
    OPAL_LIST_FOREACH(entry, comm->c_coll->module_list, mca_coll_base_avail_coll_t) {
        if (strcmp(entry->ac_component_name, "tuned") == 0) module->tuned = entry->ac_module;
        if (strcmp(entry->ac_component_name, "libnbc") == 0) module->libnbc = entry->ac_module;
    }
    if (!module->tuned || !module->libnbc) return OMPI_ERROR;
    module->previous_allreduce = comm->c_coll->coll_allreduce;
    module->previous_module = comm->c_coll->coll_allreduce_module;
    OBJ_RETAIN(module->previous_module);
    simx_set_installed(comm, base, true);
    return OMPI_SUCCESS;
}

static mca_coll_base_module_t* query_communicator(MPI_Comm comm, int* own_priority) {
    if (OMPI_COMM_IS_INTER(comm) || ompi_comm_size(comm) == 1) return NULL;
    is_first = OPAL_PROC_MY_NAME.vpid == 0;
    *own_priority = priority;
    mca_coll_base_module_t* const module = &OBJ_NEW(vendor_module)->super;
    module->coll_module_enable = enable;
    module->coll_allreduce = allreduce;
    module->coll_iallreduce = iallreduce;
    module->coll_allreduce_init = allreduce_init;
    module->coll_bcast = bcast;
    return module;
}

static int query_component(bool progress_threads, bool mpi_threads) {
    (void)progress_threads, (void)mpi_threads;
    return OMPI_SUCCESS;
}

static int register_component(void) {
    priority = 90;
    mca_base_component_var_register(&mca_coll_vendor_component.collm_version, "priority", "", MCA_BASE_VAR_TYPE_INT,
                                    NULL, 0, 0, OPAL_INFO_LVL_1, MCA_BASE_VAR_SCOPE_READONLY, &priority);
    return OMPI_SUCCESS;
}

static int close_component(void) {
    if (is_first)
        printf("vendor: allreduce=%d iallreduce=%d allreduce_init=%d bcast=%d leaked=%d\n", allreduces, iallreduces,
               allreduce_inits, bcasts, modules);
    return OMPI_SUCCESS;
}

__attribute__((visibility("default"))) mca_coll_base_component_t mca_coll_vendor_component = {
    .collm_version = {SIMX_COLL_API_VERSION, .mca_component_name = "vendor", .mca_close_component = close_component,
                      .mca_register_component_params = register_component},
    .collm_init_query = query_component,
    .collm_comm_query = query_communicator,
};
