// Everybody sends to the root, which combines each segment in rank order as it arrives.
// Cost: a + (P - 1) n (b + g).
#include "algorithms/parts/fold.h"

namespace simx {

Task reduce_flat(const Team& team, const Call& call) {
    Tasks sends;
    for (const Range range : call.reduction.segments(call.bytes, call.segment)) {
        if (team.rank() == call.root) {
            co_await fold(team, team.everyone(), call.in.whole()[range], call.out.whole()[range], call.reduction,
                          sends);
        } else {
            co_await sends.at_most(1);
            sends.add(team.send(call.root, call.in.whole()[range]));
        }
    }
    co_await sends;
}

} // namespace simx
