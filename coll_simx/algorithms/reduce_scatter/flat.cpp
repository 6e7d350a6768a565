// Everybody sends each rank its block, a segment at a time, and combines its own in rank order.
// Cost: a + (P - 1) m (b + g).
#include "algorithms/parts/fold.h"
#include "algorithms/parts/window.h"

namespace simx {

namespace {

// In place, the result lands on input that has been sent by then, but may partly cover the own operand.
SIMX_LONG_PATH Task fold_aside(const Team& team, Data own, Data out, const Reduction& reduction, Tasks sends) {
    const Scratch sum = team.scratch(out.size());
    co_await fold(team, team.everyone(), own, sum.data(), reduction, sends);
    copy(out, sum.data());
}

SIMX_SHORT_PATH Task reduce_segment(const Team& team, const Call& call, Range range) {
    Tasks sends;
    for (int distance = 1; distance < team.size(); ++distance) {
        const int to = team.ring().ahead(distance);
        sends.add(team.send(to, call.in[to][range]));
    }
    const Data own = call.in[team.rank()][range], out = call.out.whole()[range];
    if (out.empty()) return sends.join(team);
    if (call.in_place && !own.starts_with(out)) return fold_aside(team, own, out, call.reduction, std::move(sends));
    return fold(team, team.everyone(), own, out, call.reduction, sends);
}

} // namespace

Task reduce_scatter_flat(const Team& team, const Call& call) {
    if (call.in.whole().size() <= call.segment) return reduce_segment(team, call, {0, call.segment});
    size_t longest = 0;
    for (int rank = 0; rank < team.size(); ++rank) longest = std::max(longest, call.in[rank].size());
    const Segments segments = call.reduction.segments(longest, call.segment);
    return in_window(team, segments.count(), 1,
                     [&, segments](size_t index) { return reduce_segment(team, call, segments[index]); });
}

} // namespace simx
