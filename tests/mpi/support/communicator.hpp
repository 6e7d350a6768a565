// Communicators of every kind, with what a test must know to predict the data that it will receive.
#pragma once

#include <mpi.h>

#include <memory>
#include <string>
#include <vector>

#include "dice.hpp"

namespace mpi_test {

// One of the blocks that a rank sends.
struct Source {
    int rank; // may be MPI_PROC_NULL
    int block;
};

class Communicator {
  public:
    // Takes over the handle, unless it is predefined. The groups of an intercommunicator pass sides 0 and 1.
    explicit Communicator(MPI_Comm handle, std::string description = "a communicator", int side = 0);
    Communicator(const Communicator&) = delete;
    Communicator& operator=(const Communicator&) = delete;
    ~Communicator() { free_handle(); }

    void free_handle();

    MPI_Comm handle;
    std::string description;
    int rank;
    int size;
    int peers; // the size of the group that data comes from
    bool is_inter;
    int side;
    int peer_side;
    int out_degree = 0;
    std::vector<Source> in_edges; // in the order of the receive buffer
};

using CommunicatorPointer = std::unique_ptr<Communicator>;

// These are collective over MPI_COMM_WORLD, and every rank passes the same dice.
CommunicatorPointer duplicate_world();
CommunicatorPointer draw_split(Dice& dice);
CommunicatorPointer draw_intercommunicator(Dice& dice); // needs two ranks
CommunicatorPointer draw_topology(Dice& dice);

} // namespace mpi_test
