// Down a tree whose earlier children get the larger subtrees, so that all leaves are reached at about the same time.
// The radix grows with the number of sends that fit into one latency. After Bar-Noy and Kipnis's postal model.
#include "algorithms/parts/trees.h"

namespace simx {

Task bcast_postal(const Team& team, const Call& call) {
    return broadcast_down(team, Tree::postal(team.size(), team.rank(), call.root, call.radix, team.arena()),
                          call.out.whole(), call.segment);
}

} // namespace simx
