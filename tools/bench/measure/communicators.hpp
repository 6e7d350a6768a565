// The communicator that a cell runs on.
#pragma once

#include <mpi.h>

#include <vector>

#include "cell.hpp"
#include "handles.hpp"

namespace simx::bench {

// Always a new one, because simx copies its settings when a communicator is made.
OwnedComm make_communicator(const Cell& cell);

// The rank that each block belongs to: the neighbours on a grid, and otherwise all ranks.
std::vector<int> peers_in(MPI_Comm comm);

} // namespace simx::bench
