#include "communicator.hpp"

#include <algorithm>

#include "harness.hpp"

namespace mpi_test {
namespace {

using Adjacency = std::vector<std::vector<int>>;

// Splits the world, in shuffled order, at the given position.
CommunicatorPointer split_world(const std::vector<int>& order, int cut) {
    const auto position = static_cast<int>(std::ranges::find(order, rank_in(MPI_COMM_WORLD)) - order.begin());
    MPI_Comm part;
    MPI_Comm_split(MPI_COMM_WORLD, position >= cut, position, &part);
    return std::make_unique<Communicator>(part, "a shuffled split", position >= cut);
}

// Repeated edges between two ranks match in the order in which each rank lists them.
CommunicatorPointer with_edges(MPI_Comm handle, const char* description, const Adjacency& destinations,
                               const std::vector<int>& sources) {
    auto graph = std::make_unique<Communicator>(handle, description);
    graph->out_degree = static_cast<int>(destinations[graph->rank].size());
    std::vector<int> next_block(graph->size);
    for (const int source : sources) {
        int& block = next_block[source];
        while (destinations[source][block] != graph->rank) ++block;
        graph->in_edges.push_back({source, block++});
    }
    return graph;
}

CommunicatorPointer draw_grid(const Communicator& base, Dice& dice) {
    const int dimensions = dice.between(1, 3);
    std::vector<int> lengths(dimensions);
    std::vector<int> periodic;
    MPI_Dims_create(base.size, dimensions, lengths.data());
    dice.shuffle(lengths);
    std::string description = "a grid";
    for (const int length : lengths) {
        periodic.push_back(!dice.one_in(3));
        description += text(" %d%s", length, periodic.back() ? " (periodic)" : "");
    }

    MPI_Comm handle;
    MPI_Cart_create(base.handle, dimensions, lengths.data(), periodic.data(), 0, &handle);
    auto grid = std::make_unique<Communicator>(handle, description);
    grid->out_degree = 2 * dimensions;
    for (int dimension = 0; dimension < dimensions; ++dimension) {
        int below = 0;
        int above = 0;
        MPI_Cart_shift(handle, dimension, 1, &below, &above);
        grid->in_edges.push_back({below, 2 * dimension + 1});
        grid->in_edges.push_back({above, 2 * dimension});
    }
    return grid;
}

// Includes loops, repeated edges and isolated ranks.
Adjacency draw_edges(int ranks, bool symmetric, Dice& dice) {
    Adjacency destinations(ranks);
    for (int edges = dice.between(1, 3 * ranks); edges > 0; --edges) {
        const int from = dice.below(ranks);
        const int to = dice.below(ranks);
        for (int copies = dice.pick({1, 1, 2}); copies > 0; --copies) {
            destinations[from].push_back(to);
            if (symmetric && from != to) destinations[to].push_back(from);
        }
    }
    for (auto& list : destinations) dice.shuffle(list);
    return destinations;
}

CommunicatorPointer draw_graph(const Communicator& base, Dice& dice) {
    const Adjacency neighbors = draw_edges(base.size, true, dice);
    std::vector<int> ends;
    std::vector<int> edges;
    for (const auto& list : neighbors) {
        edges.insert(edges.end(), list.begin(), list.end());
        ends.push_back(static_cast<int>(edges.size()));
    }
    MPI_Comm handle;
    MPI_Graph_create(base.handle, base.size, ends.data(), edges.data(), 0, &handle);
    return with_edges(handle, "a graph", neighbors, neighbors[base.rank]);
}

CommunicatorPointer draw_distributed_graph(const Communicator& base, Dice& dice) {
    const Adjacency destinations = draw_edges(base.size, false, dice);
    std::vector<int> sources;
    for (int from = 0; from < base.size; ++from)
        sources.insert(sources.end(), std::ranges::count(destinations[from], base.rank), from);
    dice.shuffle(sources);

    const std::vector<int>& own = destinations[base.rank];
    const std::vector<int> weights(sources.size() + own.size() + 1, 1);
    MPI_Comm handle;
    MPI_Dist_graph_create_adjacent(base.handle, static_cast<int>(sources.size()), sources.data(), weights.data(),
                                   static_cast<int>(own.size()), own.data(), weights.data(), MPI_INFO_NULL, 0, &handle);
    return with_edges(handle, "a distributed graph", destinations, sources);
}

} // namespace

Communicator::Communicator(MPI_Comm handle, std::string description, int side)
    : handle(handle),
      description(std::move(description)),
      rank(rank_in(handle)),
      size(size_of(handle)),
      peers(size),
      side(side) {
    int inter = 0;
    MPI_Comm_test_inter(handle, &inter);
    is_inter = inter != 0;
    peer_side = is_inter ? 1 - side : side;
    if (is_inter) MPI_Comm_remote_size(handle, &peers);
}

void Communicator::free_handle() {
    if (handle != MPI_COMM_WORLD && handle != MPI_COMM_SELF && handle != MPI_COMM_NULL) MPI_Comm_free(&handle);
}

CommunicatorPointer duplicate_world() {
    MPI_Comm handle;
    MPI_Comm_dup(MPI_COMM_WORLD, &handle);
    return std::make_unique<Communicator>(handle, "a duplicate of the world");
}

CommunicatorPointer draw_split(Dice& dice) {
    const std::vector<int> order = dice.permutation(size_of(MPI_COMM_WORLD));
    return split_world(order, dice.one_in(2) ? 0 : dice.below(order.size()));
}

CommunicatorPointer draw_intercommunicator(Dice& dice) {
    const std::vector<int> order = dice.permutation(size_of(MPI_COMM_WORLD));
    const int cut = dice.between(1, static_cast<int>(order.size()) - 1);
    const auto local = split_world(order, cut);
    MPI_Comm handle;
    MPI_Intercomm_create(local->handle, 0, MPI_COMM_WORLD, order[local->side == 0 ? cut : 0], 0, &handle);
    return std::make_unique<Communicator>(handle, "an intercommunicator", local->side);
}

CommunicatorPointer draw_topology(Dice& dice) {
    const auto base = draw_split(dice);
    return dice.pick({draw_grid, draw_grid, draw_graph, draw_distributed_graph})(*base, dice);
}

} // namespace mpi_test
