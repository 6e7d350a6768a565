// Which ranks share a node, or a package, NUMA domain or cache within one.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "simx/host.h"

namespace simx {

// Where a rank lives. A node is named by its lowest rank.
struct Location {
    int32_t node;
    simx_domains domains;
    int8_t crowded = 0;     // whether ranks outnumber processors there
    int8_t has_devices = 0; // whether a rank of that node may use one
};

// The division of a team at the highest level of the machine that separates its ranks. Groups are ordered by their
// lowest rank and members by rank; a rank's position is its place in that order.
struct Placement {
    // `members` are ranks of the communicator, and index `locations`. Null if the ranks share a node and no level
    // within it makes groups.
    static std::unique_ptr<const Placement> of(std::span<const int> members, int rank,
                                               std::span<const Location> locations);

    bool between_nodes;
    bool crowded;       // whether there are several nodes, and any is
    bool in_rank_order; // whether each group is a run of ranks
    int smallest, largest;
    std::vector<int> starts;                 // by group, and one more
    std::vector<int> ranks, peers;           // by position: in the team and in the communicator
    std::vector<int> groups, positions;      // by rank
    std::unique_ptr<const Placement> within; // of the own group
};

// A placement, or runs of one length where there is none.
class Groups {
  public:
    explicit Groups(const Placement& placement)
        : placement_(&placement), ranks_(int(placement.ranks.size())), length_(0) {}
    Groups(int ranks, int length) : placement_(nullptr), ranks_(ranks), length_(length) {}

    int ranks() const { return ranks_; }
    int count() const { return placement_ ? int(placement_->starts.size()) - 1 : ranks_ / length_; }
    int start(int group) const { return placement_ ? placement_->starts[group] : group * length_; }
    int size(int group) const { return start(group + 1) - start(group); }
    int smallest() const { return placement_ ? placement_->smallest : length_; }
    int largest() const { return placement_ ? placement_->largest : length_; }
    bool in_rank_order() const { return !placement_ || placement_->in_rank_order; }

    int at(int position) const { return placement_ ? placement_->ranks[position] : position; }
    // Indices past the group's size wrap around, so every group has a member for every lane.
    int member(int group, int index) const { return at(start(group) + index % size(group)); }
    int position(int rank) const { return placement_ ? placement_->positions[rank] : rank; }
    int group_of(int rank) const { return placement_ ? placement_->groups[rank] : rank / length_; }
    int index_of(int rank) const { return position(rank) - start(group_of(rank)); }

  private:
    const Placement* placement_;
    int ranks_, length_;
};

} // namespace simx
