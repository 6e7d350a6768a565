// K segments of S bytes pass from rank to rank, each adding its own. Cost: (P - 2 + K)(a + S (b + g)).
#include "algorithms/algorithms.h"

namespace simx {

Task scan_chain(const Team& team, const Call& call) {
    const bool inclusive = call.collective == simx_scan, first = team.rank() == 0,
               last = team.rank() == team.size() - 1;
    const Segments segments = call.reduction.segments(call.bytes, call.segment);
    const Scratch partials = team.scratch(inclusive || first || last ? 0 : 2 * segments.longest());
    Parcel lower;
    Task sends[2];
    for (size_t k = 0; k < segments.count(); ++k) {
        const Data own = call.in.whole()[segments[k]], out = call.out.whole()[segments[k]];
        const Data sum = first ? own : inclusive ? out : partials[{k % 2 * segments.longest(), own.size()}];
        if (!first) team.receive(team.rank() - 1, own.size(), lower);
        co_await lower;
        co_await sends[k % 2];

        const Data before = lower.open();
        if (!first && (inclusive || !last)) call.reduction.combine(sum, before, own, team.arena());
        if (!last) sends[k % 2] = team.send(team.rank() + 1, sum);
        copy(out, inclusive ? sum : before);
        lower.give_back();
    }
    for (const Task& sent : sends) co_await sent;
}

} // namespace simx
