// In gatherv, scatterv and alltoallv only the two ends know a block's size. Short blocks can still take a logarithmic
// route: each gets a slot of one size in the regular collective, and only the long ones go straight to their peer.
#pragma once

#include "algorithms/algorithms.h"

namespace simx {

class PaddedBlocks {
  public:
    // Slots for `count` blocks. Their size depends on what all ranks know.
    PaddedBlocks(const Team& team, const Call& call, int count)
        : team_(team),
          longest_(std::min(std::max(staging_limit / team.size(), 2 * sizeof(Length)) - sizeof(Length), call.segment)),
          slot_(sizeof(Length) + longest_),
          slots_(team.scratch(count * slot_)),
          sizes_{Data(nullptr, team.size() * slot_), slot_} {
        std::memset(slots_.data().address(), 0, slots_.data().size()); // padding travels too
    }

    Blocks slots() const { return slots_.data().size() == sizes_.whole().size() ? sizes_.over(slots_.data()) : sizes_; }
    Data slot(int index) const { return slots_[{index * slot_, slot_}]; }

    void load(int index, const Data& block) const {
        copy(slot(index), Data::of(Length(std::min(block.size(), longest_ + 1))));
        if (block.size() <= longest_) copy(slot(index).from(sizeof(Length)), block);
    }
    void store(int index, const Data& room) const {
        const size_t length = length_in(index);
        if (length > room.size() && !room.empty()) team_.execution().note(SIMX_ERROR_TRUNCATED);
        if (length <= longest_) copy(room, slot(index)[{sizeof(Length), length}]);
    }

    // Whether a block goes straight to its peer, for the sender and for the receiver. Without slots, all do.
    static bool sends_apart(const PaddedBlocks* padded, const Data& block) {
        return !padded || block.size() > padded->longest_;
    }
    static bool comes_apart(const PaddedBlocks* padded, int index) {
        return !padded || padded->length_in(index) > padded->longest_;
    }

  private:
    // It heads each slot, since a receiver may have more room than is sent, or too little.
    using Length = uint32_t;
    size_t length_in(int index) const {
        Length length = 0;
        copy(Data::of(length), slot(index));
        return length;
    }

    const Team& team_;
    size_t longest_, slot_;
    Scratch slots_;
    Blocks sizes_;
};

// The flat algorithms, for the blocks that `padded` has not carried.
Task gather_apart(const Team& team, const Call& call, const PaddedBlocks* padded);
Task scatter_apart(const Team& team, const Call& call, const PaddedBlocks* padded);
Task alltoall_apart(const Team& team, const Call& call, const PaddedBlocks* padded);

} // namespace simx
