// The collectives that can be simulated: their buffers, their calls through simx and through MPI, and their results.
#pragma once

#include <smpi/smpi.h>

#include <span>
#include <vector>

#include "simx/call.h"

namespace simx::sim {

struct Collective;

std::vector<simx_collective> simulated_collectives();
// Whether a buffer has a block for every rank, so that a size is that of one block.
bool has_blocks(simx_collective collective);

// One rank's side of a call on doubles, with rank 0 as the root, sums as reductions and blocks of one size.
class Workload {
  public:
    struct Buffers {
        std::vector<double> in, out;
    };

    // Enlarges `buffers` as needed.
    Workload(simx_collective collective, size_t bytes, int rank, int ranks, Buffers& buffers);

    // What the rank gives and what it gets, either of which may be empty.
    std::span<double> given() const { return is_bcast_root() ? out_ : in_; }
    std::span<double> result() const { return is_bcast_root() ? std::span<double>() : out_; }

    void fill() const;
    simx_call simx_form() const;
    void call_mpi(MPI_Op sum) const;
    bool result_is_right() const;

  private:
    bool is_bcast_root() const;
    double input(size_t owner, size_t index) const { return double(index * ranks_ + owner); }
    double sum_of_first(size_t owners, size_t index) const;
    double expected(size_t index) const;

    const Collective& collective_;
    int count_, rank_, ranks_;
    std::vector<int> counts_, displacements_;
    std::span<double> in_, out_;
};

} // namespace simx::sim
