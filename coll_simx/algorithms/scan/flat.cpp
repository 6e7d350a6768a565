// Everybody sends to all higher ranks, which combine in rank order. Cost: a + (P - 1) n (b + g).
#include "algorithms/parts/fold.h"

namespace simx {

Task scan_flat(const Team& team, const Call& call) {
    const Ranks higher(team.rank() + 1, team.size()), terms(0, team.rank() + (call.collective == simx_scan));
    Tasks sends;
    for (const Range range : call.reduction.segments(call.bytes, call.segment)) {
        const Data own = call.in.whole()[range];
        sends.add(team.multicast(higher, own));
        if (terms.size() > 0) co_await fold(team, terms, own, call.out.whole()[range], call.reduction, sends);
        co_await sends;
    }
}

} // namespace simx
