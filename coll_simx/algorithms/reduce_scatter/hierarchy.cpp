// Lane l of L takes the blocks of the members l, l + L, ... of every group. Each group reduces the lanes' blocks at
// their first L members, these reduce-scatter across the groups, and each passes on what is for others in its group.
// Cost: a reduce_scatter of Pm / L among c, then one of cm / L among N.
#include "algorithms/parts/hierarchy.h"
#include "algorithms/reduce_scatter/passes.h"

namespace simx {
namespace {

// Ranks ordered by lane, then by group, then by their index in it.
struct LaneOrder {
    LaneOrder(const Team& team, int lane_count)
        : lanes(lane_count),
          groups(team.groups().count()),
          ranks(team.arena(), team.size()),
          starts(team.arena(), lanes * groups + 1) {
        const Groups all = team.groups();
        int count = 0;
        for (int lane = 0; lane < lanes; ++lane) {
            for (int group = 0; group < groups; ++group) {
                starts[lane * groups + group] = count;
                for (int index = lane; index < all.size(group); index += lanes)
                    ranks[count++] = all.member(group, index);
            }
        }
        starts.back() = count;
    }
    int start(int lane, int group) const { return starts[std::min(lane * groups + group, lanes * groups)]; }

    int lanes, groups;
    Array<int> ranks, starts;
};

Task reduce_within(const Team& local, const Call& call, const LaneOrder& order, Blocks blocks) {
    if (order.lanes == 1) {
        co_await collective::reduce(local, blocks.whole(), blocks.whole(), call.reduction, 0);
        co_return;
    }
    Array<size_t> offsets(local.arena(), local.size() + 1);
    for (int lane = 0; lane <= local.size(); ++lane) offsets[lane] = blocks.offset(order.start(lane, 0));
    const Blocks by_lane(blocks.whole(), offsets.data());
    co_await collective::reduce_scatter(local, by_lane, by_lane[local.rank()], call.reduction);
}

Task reduce_across(const Team& lane, const Call& call, const LaneOrder& order, int index, Blocks blocks) {
    Array<size_t> offsets(lane.arena(), lane.size() + 1);
    for (int group = 0; group <= lane.size(); ++group) offsets[group] = blocks.offset(order.start(index, group));
    const Blocks by_group(blocks.whole()[{offsets[0], offsets.back() - offsets[0]}], offsets.data());
    co_await collective::reduce_scatter(lane, by_group, by_group[lane.rank()], call.reduction);
}

Task hand_out(const Team& local, const LaneOrder& order, int group, Blocks blocks, Data result) {
    if (local.rank() >= order.lanes) {
        co_await local.receive(local.rank() % order.lanes, result);
        co_return;
    }
    int block = order.start(local.rank(), group);
    copy(result, blocks[block]);
    Tasks sends;
    for (int member = local.rank() + order.lanes; member < local.size(); member += order.lanes)
        sends.add(local.send(member, blocks[++block]));
    co_await sends;
}

Task through_lanes(const Team& team, const Call& call, int lanes) {
    const Team local = team.own_group(), lane = team.lane(local.rank());
    const LaneOrder order(team, lanes);
    Passes passes(team, call, Ranks(order.ranks));
    co_await pipeline(
        team, passes.count(), [&](size_t k) { return reduce_within(local, call, order, passes.pack(k)); },
        [&](size_t k) {
            return local.rank() < lanes ? reduce_across(lane, call, order, local.rank(), passes.packed(k)) : Task();
        },
        [&](size_t k) { return hand_out(local, order, lane.rank(), passes.packed(k), passes.result(k)); });
}

} // namespace

Task reduce_scatter_leader(const Team& team, const Call& call) {
    return through_lanes(team, call, 1);
}

Task reduce_scatter_lanes(const Team& team, const Call& call) {
    return through_lanes(team, call, lane_count(team, call));
}

} // namespace simx
