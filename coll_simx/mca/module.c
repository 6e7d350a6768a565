#include "mca/module.h"

#include "ompi/mca/topo/base/base.h"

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
