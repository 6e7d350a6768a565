// Moving data down and up a tree.
#pragma once

#include "algorithms/algorithms.h"
#include "topology/tree.h"

namespace simx {

inline Tree knomial_tree(const Team& team, int root, int radix) {
    return Tree::knomial(team.size(), team.rank(), root, radix, team.arena());
}

// Passes `data` from the root to all, forwarding each segment while the next arrives.
Task broadcast_down(const Team& team, Tree tree, Data data, size_t segment);

// These two need a k-nomial tree. `held` has the blocks of the tree's own run; `sizes` gives only their sizes.
Task scatter_down(const Team& team, const Tree& tree, const Blocks& sizes, Data held);
Task gather_up(const Team& team, const Tree& tree, const Blocks& sizes, Data held);

// The part of `held` that belongs to a run of ranks below this one.
inline Data part_of(const Data& held, const Tree& tree, const Blocks& sizes, Tree::Run run) {
    return held.from(sizes.range(tree.own.first, run.first - tree.own.first).size)
        .first(sizes.range(run.first, run.count).size);
}

} // namespace simx
