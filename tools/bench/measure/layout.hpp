// Where the blocks of one buffer lie, both as MPI is told and as the tool writes and reads them.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <vector>

#include "handles.hpp"

namespace simx::bench {

// Equally spaced runs of elements.
struct Block {
    size_t first;
    size_t run_length;
    size_t runs = 1;
    size_t stride = 0;
};

struct Layout {
    // Blocks of the given lengths, one after another.
    static Layout consecutive(const std::vector<int>& counts, MPI_Datatype type, size_t extent);

    // A 3-D array of doubles that is cut along `axis` into `ranks` subarrays of `count` elements.
    static Layout subarrays(int count, int ranks, int axis);

    size_t elements = 0;
    std::vector<Block> blocks;
    std::vector<int> counts;
    std::vector<int> displacements;
    std::vector<int> byte_displacements;
    std::vector<MPI_Aint> addresses; // the byte displacements again, as MPI_Neighbor_alltoallw takes them
    std::vector<MPI_Datatype> types;

  private:
    void add(const Block& block, int count, size_t displacement, MPI_Datatype type, size_t extent);

    std::vector<OwnedType> subarray_types_;
};

} // namespace simx::bench
