// The root scatters each segment down a k-nomial tree, and a circulant allgather completes it everywhere.
// Cost: 2 log_k P a + 2nb.
#include "algorithms/parts/circulant.h"
#include "algorithms/parts/trees.h"

namespace simx {

Task bcast_scatter_allgather(const Team& team, const Call& call) {
    const Tree tree = knomial_tree(team, call.root, call.radix);
    for (const Range range : Segments(call.bytes, call.segment)) {
        const Blocks shares = Blocks::split(call.out.whole()[range], team.size(), 1);
        co_await scatter_down(team, tree, shares, shares.run(tree.own.first, tree.own.count));
        co_await circulant_allgather(team, shares, call.radix, call.root);
    }
}

} // namespace simx
