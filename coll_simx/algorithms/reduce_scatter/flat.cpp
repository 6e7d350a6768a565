// Everybody sends each rank its block, a segment at a time, and combines its own in rank order.
// Cost: a + (P - 1) m (b + g).
#include "algorithms/parts/fold.h"

namespace simx {

Task reduce_scatter_flat(const Team& team, const Call& call) {
    const Data own = call.in[team.rank()];
    const size_t step = call.reduction.segments(call.in.whole().size(), call.segment).longest();
    // In place, the result lands on input that has been sent by then, but may partly cover the own operand.
    const Scratch shifted =
        team.scratch(call.in_place && !own.starts_with(call.out.whole()) ? std::min(step, own.size()) : 0);
    Tasks sends;
    bool more = true;
    for (Range range{0, step}; more; range.offset += step) {
        more = own.size() > range.offset + step;
        for (int distance = 1; distance < team.size(); ++distance) {
            const int to = team.ring().ahead(distance);
            const Data block = call.in[to];
            sends.add(team.send(to, block[range]));
            more |= block.size() > range.offset + step;
        }
        if (const Data out = call.out.whole()[range]; !out.empty()) {
            const Data sum = shifted.data().empty() ? out : shifted.first(out.size());
            co_await fold(team, team.everyone(), own[range], sum, call.reduction, sends);
            copy(out, sum);
        }
        co_await sends;
    }
}

} // namespace simx
