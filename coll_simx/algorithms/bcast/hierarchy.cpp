// Across the groups, then within each, a segment at a time. A byte enters each node once.
#include "algorithms/parts/hierarchy.h"

namespace simx {

// The root's lane carries everything. Cost: a bcast among N, then one among c.
Task bcast_leader(const Team& team, const Call& call) {
    const Groups groups = team.groups();
    const Team local = team.own_group(), lane = team.lane(groups.index_of(call.root));
    const int leader = groups.index_of(call.root) % local.size();
    const Data data = call.out.whole();
    const Segments segments(data.size(), call.segment);
    co_await pipeline(
        team, segments.count(), [](size_t) { return Task(); },
        [&](size_t k) {
            return local.rank() == leader ? collective::bcast(lane, data[segments[k]], groups.group_of(call.root))
                                          : Task();
        },
        [&](size_t k) { return collective::bcast(local, data[segments[k]], leader); });
}

// The root's group gets the data first, L lanes each carry a share, and the other groups put the shares together.
// Cost: a bcast of n / L among N, between a bcast and an allgather among c.
Task bcast_lanes(const Team& team, const Call& call) {
    const Groups groups = team.groups();
    const Team local = team.own_group(), lane = team.lane(local.rank());
    const int lanes = lane_count(team, call), home = groups.group_of(call.root);
    const bool at_home = lane.rank() == home;
    const Segments segments(call.bytes, call.segment);
    const auto shares = [&](size_t k) { return Blocks::split(call.out.whole()[segments[k]], lanes, 1); };
    co_await pipeline(
        team, segments.count(),
        [&](size_t k) {
            return at_home ? collective::bcast(local, shares(k).whole(), groups.index_of(call.root)) : Task();
        },
        [&](size_t k) { return collective::bcast(lane, shares(k)[local.rank()], home); },
        [&](size_t k) { return at_home ? Task() : collective::allgather(local, shares(k)[local.rank()], shares(k)); });
}

} // namespace simx
