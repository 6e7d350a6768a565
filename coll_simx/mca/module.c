/* Modules are made inside Open MPI's progress loop, at a different moment on each rank, so nothing here communicates.
 */
#include "mca/module.h"

#include "ompi/mca/topo/base/base.h"

static void construct(simx_module* module) {
    memset((char*)module + sizeof module->super, 0, sizeof *module - sizeof module->super);
}

static void destruct(simx_module* module) {
    simx_communicator_destroy(module->core);
    free(module->neighbors);
    free(module->types);
}

static OBJ_CLASS_INSTANCE(simx_module, mca_coll_base_module_t, construct, destruct);

static int enable(mca_coll_base_module_t* base, ompi_communicator_t* comm) {
    simx_module* const module = (simx_module*)base;
    simx_group group = {.rank = module->rank,
                        .size = module->network.local_size,
                        .remote_size = module->inter ? module->peers : 0,
                        .one_node = true,
                        .tags = simx_tag_count()};
    for (int peer = 0; peer < group.size && group.one_node; ++peer)
        group.one_node = simx_host_same_node(&module->network, peer);
    module->core = simx_communicator_create(simx_state.process, &module->network, &group, module->forced);
    /* Stepping aside on this rank alone would leave the others waiting. */
    if (!module->core) simx_stop_job("out of memory for a communicator");
    if (comm == MPI_COMM_SELF) simx_report_at_finalize();
    return OMPI_SUCCESS;
}

mca_coll_base_module_t* simx_query_communicator(ompi_communicator_t* comm, int* priority) {
    enum { TUNED_PRIORITY = 30, SELF_PRIORITY = 75 };
    simx_compare_settings(comm);
    *priority = simx_state.priority;
    if (*priority < 0) return NULL;
    /* Where simx is to replace the stock algorithms, it replaces the one for single ranks too. */
    if (!OMPI_COMM_IS_INTER(comm) && ompi_comm_size(comm) == 1 && *priority > TUNED_PRIORITY &&
        *priority <= SELF_PRIORITY)
        *priority = SELF_PRIORITY + 1;

    simx_module* const module = OBJ_NEW(simx_module);
    if (!module) simx_stop_job("out of memory for a communicator");
    module->network = (simx_network){comm, comm, ompi_comm_size(comm)};
    module->rank = ompi_comm_rank(comm);
    module->inter = OMPI_COMM_IS_INTER(comm);
    module->peers = module->inter ? ompi_comm_remote_size(comm) : ompi_comm_size(comm);
    module->alone = module->peers == 1 && !module->inter && !simx_observes_calls(&simx_state.settings);
    memcpy(module->forced, simx_state.forced, sizeof module->forced);
    module->super.coll_module_enable = enable;
    simx_install_collectives(module);
    return &module->super;
}

const simx_neighbors* simx_read_neighbors(simx_module* module) {
    ompi_communicator_t* const comm = module->network.comm;
    int in = 0, out = 0;
    mca_topo_base_neighbor_count(comm, &in, &out);
    simx_neighbors* const neighbors = malloc(sizeof *neighbors + 2 * ((size_t)in + out) * sizeof(int));
    if (!neighbors) return NULL;
    int *const sources = (int*)(neighbors + 1), *const destinations = sources + in;
    *neighbors = (simx_neighbors){sources, sources, in, out, OMPI_COMM_IS_CART(comm)};

    if (OMPI_COMM_IS_CART(comm)) {
        for (int dimension = 0; dimension < in / 2; ++dimension)
            mca_topo_base_cart_shift(comm, dimension, 1, &sources[2 * dimension], &sources[2 * dimension + 1]);
    } else if (OMPI_COMM_IS_GRAPH(comm)) {
        mca_topo_base_graph_neighbors(comm, module->rank, in, sources);
    } else {
        int* const weights = destinations + out;
        mca_topo_base_dist_graph_neighbors(comm, in, sources, weights, out, destinations, weights + in);
        neighbors->destinations = destinations;
    }
    return module->neighbors = neighbors;
}

simx_type* simx_room_for_types(simx_module* module, size_t count) {
    if (!module->types || count > module->type_count) {
        free(module->types);
        module->types = malloc((count + 1) * sizeof *module->types);
        module->type_count = count;
    }
    return module->types;
}
