// Everybody sends to everybody and combines in rank order, straight from shared memory on a node.
// Cost: a + (P - 1) n (b + g).
#include "algorithms/parts/fold.h"
#include "algorithms/parts/window.h"

namespace simx {

SIMX_SHORT_PATH Task allreduce_flat(const Team& team, const Call& call) {
    return by_segments(team, call, 1, [&](const Data& in, const Data& out) {
        Tasks sends;
        sends.add(team.multicast(team.everyone(), in));
        return fold(team, team.everyone(), in, out, call.reduction, sends);
    });
}

} // namespace simx
