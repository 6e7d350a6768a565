// The root scatters whole groups' blocks along its lane, and each member of that scatters within its group.
// Cost: a scatter of cm among N, then one among c.
#include "algorithms/parts/hierarchy.h"

namespace simx {

Task scatter_leader(const Team& team, const Call& call) {
    const Groups groups = team.groups();
    const Team local = team.own_group(), lane = team.lane(groups.index_of(call.root));
    const int leader = groups.index_of(call.root) % local.size();
    const GroupedBlocks blocks(team, groups, call.in,
                               GroupedBlocks::rooted(team.rank() == call.root, local.rank() == leader));

    if (team.rank() == call.root) blocks.load_from_caller();
    if (local.rank() == leader)
        co_await collective::scatter(lane, blocks.by_group(), blocks.by_group()[lane.rank()],
                                     groups.group_of(call.root));
    // In place, the root's block is its input, which must not be written.
    const Blocks members = blocks.members(lane.rank());
    co_await collective::scatter(local, members, call.in_place ? members[local.rank()] : call.out.whole(), leader);
}

} // namespace simx
