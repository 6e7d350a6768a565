#include "algorithms/parts/hierarchy.h"

namespace simx {

GroupedBlocks::GroupedBlocks(const Team& team, const Groups& groups, const Blocks& blocks, Storage storage)
    : groups_(groups),
      blocks_(blocks),
      offsets_(team.arena(), team.size() + 1),
      group_offsets_(team.arena(), groups_.count() + 1) {
    offsets_[0] = 0;
    for (int position = 0; position < team.size(); ++position)
        offsets_[position + 1] = offsets_[position] + blocks[groups_.at(position)].size();
    for (int group = 0; group <= groups_.count(); ++group) group_offsets_[group] = offsets_[groups_.start(group)];

    if (storage == Storage::none) {
        whole_ = {nullptr, offsets_.back()};
    } else if (storage == Storage::callers_if_possible && blocks.consecutive() && groups_.in_rank_order()) {
        whole_ = blocks.whole();
    } else {
        staging_ = team.scratch(offsets_.back());
        whole_ = staging_.data();
    }
}

void GroupedBlocks::load_from_caller() const {
    for (int position = 0; position < groups_.ranks() && !staging_.data().empty(); ++position)
        copy(whole_.from(offsets_[position]), blocks_[groups_.at(position)]);
}

void GroupedBlocks::store_for_caller() const {
    for (int position = 0; position < groups_.ranks() && !staging_.data().empty(); ++position)
        copy(blocks_[groups_.at(position)], whole_.from(offsets_[position]));
}

} // namespace simx
