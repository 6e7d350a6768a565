// Up a k-nomial tree, each rank passing on the blocks of all below it. Cost: log_k P a + (P - 1) mb.
#include "algorithms/parts/trees.h"

namespace simx {

Task gather_knomial(const Team& team, const Call& call) {
    const Tree tree = knomial_tree(team, call.root, call.radix);
    const Scratch staging = team.scratch(tree.parent < 0 ? 0 : call.out.range(tree.own.first, tree.own.count).size);
    const Data held = tree.parent < 0 ? call.out.whole() : staging.data();
    co_await team.copy(part_of(held, tree, call.out, {team.rank(), 1}), call.in.whole());
    co_await gather_up(team, tree, call.out, held);
}

} // namespace simx
