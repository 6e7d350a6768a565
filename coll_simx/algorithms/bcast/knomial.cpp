// Down a k-nomial tree, in segments. Cost: log_k P (a + (k - 1) nb).
#include "algorithms/parts/trees.h"

namespace simx {

Task bcast_knomial(const Team& team, const Call& call) {
    return broadcast_down(team, knomial_tree(team, call.root, call.radix), call.out.whole(), call.segment);
}

} // namespace simx
