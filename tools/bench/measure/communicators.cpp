#include "communicators.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "world.hpp"

namespace simx::bench {
namespace {

OwnedComm make_group(Communicator kind) {
    OwnedComm comm;
    if (kind == Communicator::split) {
        // Halving fewer than four ranks would leave one of them alone.
        const int parts = size_of(MPI_COMM_WORLD) < 4 ? 1 : 2;
        const int rank = rank_in(MPI_COMM_WORLD);
        MPI_Comm_split(MPI_COMM_WORLD, rank % parts, size_of(MPI_COMM_WORLD) - rank, comm.out());
    } else {
        MPI_Comm_dup(kind == Communicator::self ? MPI_COMM_SELF : MPI_COMM_WORLD, comm.out());
    }
    return comm;
}

// Up to three periodic dimensions. One of length 1 would only make a rank its own neighbour, so it is left out.
OwnedComm make_grid(MPI_Comm group) {
    std::array lengths{0, 0, 0};
    const std::array periodic{1, 1, 1};
    MPI_Dims_create(size_of(group), lengths.size(), lengths.data());
    const int dimensions = std::max<int>(1, std::ranges::count_if(lengths, [](int length) { return length > 1; }));
    OwnedComm grid;
    MPI_Cart_create(group, dimensions, lengths.data(), periodic.data(), 0, grid.out());
    return grid;
}

} // namespace

OwnedComm make_communicator(const Cell& cell) {
    OwnedComm group = make_group(cell.communicator);
    if (cell.collective->is_neighborhood()) return make_grid(group.get());
    return group;
}

std::vector<int> peers_in(MPI_Comm comm) {
    int topology = MPI_UNDEFINED;
    MPI_Topo_test(comm, &topology);
    if (topology != MPI_CART) {
        std::vector<int> all(size_of(comm));
        std::iota(all.begin(), all.end(), 0);
        return all;
    }
    int dimensions = 0;
    MPI_Cartdim_get(comm, &dimensions);
    std::vector<int> neighbors(2 * dimensions);
    for (int d = 0; d < dimensions; ++d) MPI_Cart_shift(comm, d, 1, &neighbors[2 * d], &neighbors[2 * d + 1]);
    return neighbors;
}

} // namespace simx::bench
