// One rank's data for a cell: the buffers, what it writes before a call, and what it must find afterwards.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <vector>

#include "cell.hpp"
#include "handles.hpp"
#include "layout.hpp"
#include "pattern.hpp"

namespace simx::bench {

class Workload {
  public:
    // A block, and where it starts in the pattern.
    struct Piece {
        std::byte* buffer;
        Block block;
        size_t phase;
    };

    // The call for one root.
    struct Call {
        Arguments arguments;
        std::vector<Piece> inputs{};
        std::vector<Piece> outputs{};
    };

    Workload(const Cell& cell, MPI_Comm comm);

    Call call_with_root(int root) const;

    // `round` makes the data of each call differ from that of the one before.
    void write_inputs(const Call& call, size_t round) const;

    // Ends the job if the result is wrong.
    void verify_outputs(const Call& call, size_t round) const;

  private:
    enum class Side { send, receive };

    int count_for(int index) const;
    Layout make_layout(Side side) const;
    Pattern make_pattern(Side side) const;
    void plan_gather(Call& call, bool receives) const;
    void plan_scatter(Call& call, bool sends) const;
    void plan_alltoall(Call& call) const;
    void plan_reduction(Call& call, bool receives) const;
    std::byte* input_buffer(Call& call, bool receives) const;

    Cell cell_;
    MPI_Comm comm_;
    int rank_;
    int ranks_;
    int filler_; // differs between ranks, so that a gap that was copied shows
    std::vector<int> peers_;
    OwnedType owned_type_;
    OwnedOp owned_op_;
    MPI_Datatype type_;
    MPI_Op op_;
    Layout sent_;
    Layout received_;
    Buffer send_;
    Buffer receive_;
    Pattern input_;
    Pattern expected_;
};

} // namespace simx::bench
