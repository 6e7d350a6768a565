// Each group gathers at its leader, the leaders exchange, and each tells its group.
// Cost: a gather among c, an allgather of cm among N, and a bcast of Pm among c.
#include "algorithms/parts/hierarchy.h"

namespace simx {

Task allgather_leader(const Team& team, const Call& call) {
    const Team local = team.own_group(), leaders = team.lane(0);
    const GroupedBlocks blocks(team, team.groups(), call.out, GroupedBlocks::Storage::callers_if_possible);
    co_await collective::gather(local, call.in.whole(), blocks.members(leaders.rank()), 0);
    if (local.rank() == 0)
        co_await collective::allgather(leaders, blocks.by_group()[leaders.rank()], blocks.by_group());
    co_await collective::bcast(local, blocks.whole(), 0);
    blocks.store_for_caller();
}

} // namespace simx
