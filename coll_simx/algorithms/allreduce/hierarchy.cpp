// Within each group, across the groups, and within each group again, a segment at a time.
#include "algorithms/parts/hierarchy.h"

namespace simx {

// The first member of each group carries everything. Cost: an allreduce among N, between a reduce and a bcast among c.
Task allreduce_leader(const Team& team, const Call& call) {
    const Team local = team.own_group(), leaders = team.lane(0);
    const Segments segments = call.reduction.segments(call.bytes, call.segment);
    const auto sum = [&](size_t k) { return call.out.whole()[segments[k]]; };
    co_await pipeline(
        team, segments.count(),
        [&](size_t k) { return collective::reduce(local, call.in.whole()[segments[k]], sum(k), call.reduction, 0); },
        [&](size_t k) {
            return local.rank() == 0 ? collective::allreduce(leaders, sum(k), sum(k), call.reduction) : Task();
        },
        [&](size_t k) { return collective::bcast(local, sum(k), 0); });
}

// L lanes each carry a share. Cost: an allreduce of n / L among N, between a reduce_scatter and an allgather among c.
Task allreduce_lanes(const Team& team, const Call& call) {
    const Team local = team.own_group(), lane = team.lane(local.rank());
    const Segments segments = call.reduction.segments(call.bytes, call.segment);
    const auto shares = [&](const Blocks& buffer, size_t k) {
        return Blocks::split(buffer.whole()[segments[k]], lane_count(team, call), call.reduction.unit());
    };
    const auto sum = [&](size_t k) { return shares(call.out, k)[local.rank()]; };
    co_await pipeline(
        team, segments.count(),
        [&](size_t k) { return collective::reduce_scatter(local, shares(call.in, k), sum(k), call.reduction); },
        [&](size_t k) { return collective::allreduce(lane, sum(k), sum(k), call.reduction); },
        [&](size_t k) { return collective::allgather(local, sum(k), shares(call.out, k)); });
}

} // namespace simx
