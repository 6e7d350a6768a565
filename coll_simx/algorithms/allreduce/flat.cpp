// Everybody sends to everybody and combines in rank order, straight from shared memory on a node.
// Cost: a + (P - 1) n (b + g).
#include "algorithms/parts/fold.h"

namespace simx {

Task allreduce_flat(const Team& team, const Call& call) {
    Tasks sends;
    for (const Range range : call.reduction.segments(call.bytes, call.segment)) {
        const Data own = call.in.whole()[range];
        sends.add(team.multicast(team.everyone(), own));
        co_await fold(team, team.everyone(), own, call.out.whole()[range], call.reduction, sends);
    }
}

} // namespace simx
