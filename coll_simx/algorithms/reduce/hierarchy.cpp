// Within each group, then across the groups, a segment at a time. A node sends each byte once.
#include "algorithms/parts/hierarchy.h"

namespace simx {

// The root's lane carries everything. Cost: a reduce among c, then one among N.
Task reduce_leader(const Team& team, const Call& call) {
    const Groups groups = team.groups();
    const Team local = team.own_group(), lane = team.lane(groups.index_of(call.root));
    const int leader = groups.index_of(call.root) % local.size();
    const bool is_root = team.rank() == call.root, is_leader = local.rank() == leader;
    const Segments segments = call.reduction.segments(call.bytes, call.segment);
    const Scratch partials = team.scratch(is_leader && !is_root ? std::min(call.bytes, 2 * segments.longest()) : 0);
    const auto sum = [&](size_t k) {
        return is_root ? call.out.whole()[segments[k]] : partials[{k % 2 * segments.longest(), segments[k].size}];
    };
    co_await pipeline(
        team, segments.count(),
        [&](size_t k) {
            return collective::reduce(local, call.in.whole()[segments[k]], sum(k), call.reduction, leader);
        },
        [&](size_t k) {
            return is_leader ? collective::reduce(lane, sum(k), sum(k), call.reduction, groups.group_of(call.root))
                             : Task();
        },
        [](size_t) { return Task(); });
}

// L lanes each carry a share, and the root gathers the shares from its group.
// Cost: a reduce of n / L among N, between a reduce_scatter and a gather among c.
Task reduce_lanes(const Team& team, const Call& call) {
    const Groups groups = team.groups();
    const Team local = team.own_group(), lane = team.lane(local.rank());
    const int lanes = lane_count(team, call), home = groups.group_of(call.root);
    const Segments segments = call.reduction.segments(call.bytes, call.segment);
    const auto shares = [&](size_t k) {
        return Blocks::split(call.in.whole()[segments[k]], lanes, call.reduction.unit());
    };
    const size_t longest = shares(0)[local.rank()].size();
    const Scratch partials = team.scratch(2 * longest);
    const auto sum = [&](size_t k) { return partials[{k % 2 * longest, shares(k)[local.rank()].size()}]; };
    co_await pipeline(
        team, segments.count(),
        [&](size_t k) { return collective::reduce_scatter(local, shares(k), sum(k), call.reduction); },
        [&](size_t k) { return collective::reduce(lane, sum(k), sum(k), call.reduction, home); },
        [&](size_t k) {
            const Blocks out = team.rank() == call.root ? shares(k).over(call.out.whole()[segments[k]]) : shares(k);
            return lane.rank() == home ? collective::gather(local, sum(k), out, groups.index_of(call.root)) : Task();
        });
}

} // namespace simx
