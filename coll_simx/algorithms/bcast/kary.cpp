// Down a tree in which no rank has more than k children, so that no link carries many copies.
// Cost: log_k P (a + knb).
#include "algorithms/parts/trees.h"

namespace simx {

Task bcast_kary(const Team& team, const Call& call) {
    return broadcast_down(team, Tree::kary(team.size(), team.rank(), call.root, call.radix, team.arena()),
                          call.out.whole(), call.segment);
}

} // namespace simx
