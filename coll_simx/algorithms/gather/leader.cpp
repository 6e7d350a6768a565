// Each group gathers at its member of the root's lane, and those gather at the root.
// Cost: a gather among c, then one of cm among N.
#include "algorithms/parts/hierarchy.h"

namespace simx {

Task gather_leader(const Team& team, const Call& call) {
    const Groups groups = team.groups();
    const Team local = team.own_group(), lane = team.lane(groups.index_of(call.root));
    const int leader = groups.index_of(call.root) % local.size();
    const GroupedBlocks blocks(team, groups, call.out,
                               GroupedBlocks::rooted(team.rank() == call.root, local.rank() == leader));

    co_await collective::gather(local, call.in.whole(), blocks.members(lane.rank()), leader);
    if (local.rank() != leader) co_return;
    co_await collective::gather(lane, blocks.by_group()[lane.rank()], blocks.by_group(), groups.group_of(call.root));
    if (team.rank() == call.root) blocks.store_for_caller();
}

} // namespace simx
