// Everybody sends to the root, which combines each segment in rank order as it arrives.
// Cost: a + (P - 1) n (b + g).
#include "algorithms/parts/fold.h"
#include "algorithms/parts/window.h"

namespace simx {

SIMX_SHORT_PATH Task reduce_flat(const Team& team, const Call& call) {
    if (team.rank() != call.root)
        return by_segments(team, call, 2,
                           [&](const Data& in, const Data& /*out*/) { return team.send(call.root, in); });
    return by_segments(team, call, 1, [&](const Data& in, const Data& out) {
        Tasks no_sends;
        return fold(team, team.everyone(), in, out, call.reduction, no_sends);
    });
}

} // namespace simx
