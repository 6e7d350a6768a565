// What the hierarchical algorithms share. They work within each group (a node, or a domain of one) and across the
// groups along lanes: one lane of leaders for short data, and several, each with a share, for long data.
#pragma once

#include "algorithms/algorithms.h"

namespace simx {

// As many lanes as the radix allows and every group has members for.
inline int lane_count(const Team& team, const Call& call) {
    return std::min(call.radix, team.groups().smallest());
}

// Runs three phases on each of `count` segments. The middle one, across the groups, overlaps the two within the group
// for the neighbouring segments, so two buffers that take turns are enough.
template <class Before, class Across, class After>
Task pipeline(const Team& /*team*/, size_t count, Before before, Across across, After after) {
    Task crossing;
    for (size_t k = 0; k <= count; ++k) {
        if (k < count) co_await before(k);
        co_await crossing;
        if (k < count) crossing = across(k);
        if (k > 0) co_await after(k - 1);
    }
}

// A team's blocks in the order of their groups, so that a group's blocks are one run. They are staged in scratch
// unless the caller's buffer has that order anyway.
class GroupedBlocks {
  public:
    enum class Storage { none, scratch, callers_if_possible };
    static Storage rooted(bool is_root, bool is_leader) {
        return is_root ? Storage::callers_if_possible : is_leader ? Storage::scratch : Storage::none;
    }

    GroupedBlocks(const Team& team, const Groups& groups, const Blocks& blocks, Storage storage);

    const Data& whole() const { return whole_; }
    Blocks by_group() const { return {whole_, group_offsets_.data()}; }
    Blocks members(int group) const { return {by_group()[group], &offsets_[groups_.start(group)]}; }

    void load_from_caller() const;
    void store_for_caller() const;

  private:
    Groups groups_;
    const Blocks& blocks_;
    Array<size_t> offsets_, group_offsets_;
    Scratch staging_;
    Data whole_;
};

} // namespace simx
