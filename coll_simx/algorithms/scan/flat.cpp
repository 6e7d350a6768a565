// Everybody sends to all higher ranks, which combine in rank order. Cost: a + (P - 1) n (b + g).
#include "algorithms/parts/fold.h"
#include "algorithms/parts/window.h"

namespace simx {

SIMX_SHORT_PATH Task scan_flat(const Team& team, const Call& call) {
    return by_segments(team, call, 1, [&](const Data& in, const Data& out) {
        const Ranks higher(team.rank() + 1, team.size()), terms(0, team.rank() + (call.collective == simx_scan));
        Tasks sends;
        if (higher.size() > 0) sends.add(team.multicast(higher, in));
        return terms.size() > 0 ? fold(team, terms, in, out, call.reduction, sends) : sends.join(team);
    });
}

} // namespace simx
