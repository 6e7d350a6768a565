// In gatherv, scatterv and alltoallv only the two ends know a block's size. Short blocks can still take a logarithmic
// route: each gets a slot of one size in the regular collective, and only the long ones go straight to their peer.
#pragma once

#include "algorithms/algorithms.h"

namespace simx {

class PaddedBlocks {
  public:
    // Slots for `count` blocks. Their size depends on what all ranks know.
    PaddedBlocks(const Team& team, const Call& call, int count)
        : slot_(std::clamp<size_t>(staging_limit / team.size(), 1, call.segment)),
          slots_(team.scratch(count * slot_)),
          sizes_{Data(nullptr, team.size() * slot_), slot_} {
        std::memset(slots_.data().address(), 0, slots_.data().size()); // padding travels too
    }

    size_t longest() const { return slot_; }
    Blocks slots() const { return slots_.data().size() == sizes_.whole().size() ? sizes_.over(slots_.data()) : sizes_; }
    Data slot(int index) const { return slots_[{index * slot_, slot_}]; }

    void load(int index, const Data& block) const {
        if (block.size() <= slot_) copy(slot(index), block);
    }
    void store(int index, const Data& block) const {
        if (block.size() <= slot_) copy(block, slot(index));
    }

  private:
    size_t slot_;
    Scratch slots_;
    Blocks sizes_;
};

// The flat algorithms, for the blocks of more than `skipped` bytes.
Task gather_longer_than(const Team& team, const Call& call, size_t skipped);
Task scatter_longer_than(const Team& team, const Call& call, size_t skipped);
Task alltoall_longer_than(const Team& team, const Call& call, size_t skipped);

} // namespace simx
