// Down a k-nomial tree, each rank getting the blocks of all below it. Cost: log_k P a + (P - 1) mb.
#include "algorithms/parts/trees.h"

namespace simx {

Task scatter_knomial(const Team& team, const Call& call) {
    const Tree tree = knomial_tree(team, call.root, call.radix);
    const Scratch staging = team.scratch(tree.parent < 0 ? 0 : call.in.range(tree.own.first, tree.own.count).size);
    const Data held = tree.parent < 0 ? call.in.whole() : staging.data();
    co_await scatter_down(team, tree, call.in, held);
    co_await team.copy(call.out.whole(), part_of(held, tree, call.in, {team.rank(), 1}));
}

} // namespace simx
