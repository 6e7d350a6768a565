// What the MPI standard says one rank sends and receives in a collective.
#pragma once

#include <vector>

#include "call.hpp"
#include "communicator.hpp"

namespace mpi_test {

struct Traffic {
    // Ranks pass the same dice, and so agree on the root and on the length of each block.
    Traffic(const Collective& collective, const Communicator& comm, int typical_units, bool in_place, Dice dice);

    int root = 0; // as this rank passes it
    bool is_root = false;
    bool sends = true; // whether the send arguments matter here
    bool receives = true;
    std::vector<int> send_units; // per block
    std::vector<int> receive_units;
    std::vector<std::vector<Source>> sources; // per received block, in the order of combination
    std::vector<int> group_units;             // reduce_scatter: what each rank of this group receives
};

} // namespace mpi_test
