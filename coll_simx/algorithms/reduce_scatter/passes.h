// Algorithms that forward partial sums work on a packed slice of every block at a time, which bounds their scratch.
// A slice of the result covers only input that has been packed by then, so this also serves MPI_IN_PLACE.
#pragma once

#include "algorithms/algorithms.h"

namespace simx {

class Passes {
  public:
    // Packs the blocks in the order of `ranks`, about `call.segment` bytes in all for each pass.
    Passes(const Team& team, const Call& call, Ranks ranks);

    size_t count() const { return slices_.size(); }
    // Two successive passes may be in use at once.
    Blocks pack(size_t pass);
    Blocks packed(size_t pass) const { return {staging_[pass % 2].first(offsets(pass).back()), offsets(pass).data()}; }
    Data result(size_t pass) const { return call_.out.whole()[slices_[pass]]; }

  private:
    std::span<size_t> offsets(size_t pass) const {
        return offsets_.subspan(pass % 2 * (ranks_.size() + 1), ranks_.size() + 1);
    }

    const Team& team_;
    const Call& call_;
    Ranks ranks_;
    std::pmr::vector<Range> slices_;
    Array<size_t> offsets_;
    Scratch staging_[2];
};

} // namespace simx
