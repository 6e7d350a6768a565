#include "topology/tree.h"

#include <bit>

#include "topology/levels.h"

namespace simx {

Tree Tree::chain(const Groups& groups, int rank, int root, int fanout, std::pmr::memory_resource& memory) {
    const int size = groups.ranks(), home = groups.group_of(root);
    const int start = groups.start(home), members = groups.size(home), root_index = groups.index_of(root);
    // Depth 0 is the root; the rest of its group follows, then the other groups.
    const auto rank_at = [&](int depth) {
        return groups.at(depth < members ? start + (root_index + depth) % members : (start + depth) % size);
    };
    const int depth = groups.group_of(rank) == home ? (groups.index_of(rank) - root_index + members) % members
                                                    : (groups.position(rank) - start + size) % size;

    const Level chains{1, size - 1, std::min(std::max(fanout, 1), size - 1)};
    Tree tree{root, chains.parts, -1, std::pmr::vector<int>(&memory)};
    if (rank == root) {
        for (int chain = 0; chain < chains.parts; ++chain) tree.children.push_back(rank_at(chains.start(chain)));
        return tree;
    }
    const int chain = chains.part_of(depth);
    tree.parent = depth == chains.start(chain) ? root : rank_at(depth - 1);
    if (depth + 1 < chains.start(chain + 1)) tree.children.push_back(rank_at(depth + 1));
    return tree;
}

Tree Tree::knomial(int size, int rank, int root, int radix, std::pmr::memory_resource& memory) {
    Tree tree{root, radix, -1, std::pmr::vector<int>(&memory)};
    tree.own = {rank, 1};
    for (const Level& level : Levels(size, rank, radix)) {
        if (level.head(root) != rank) {
            tree.parent = level.head(root);
            break;
        }
        tree.own = {level.first, level.size};
        for (int part = level.parts - 1; part >= 0; --part) {
            if (level.head(part, root) == rank) continue;
            tree.children.push_back(level.head(part, root));
            tree.below.push_back({level.start(part), level.length(part)});
        }
    }
    std::ranges::reverse(tree.children);
    std::ranges::reverse(tree.below);
    return tree;
}

Tree Tree::kary(int size, int rank, int root, int fanout, std::pmr::memory_resource& memory) {
    Tree tree{root, std::max(fanout, 1), -1, std::pmr::vector<int>(&memory)};
    const Ring ring{size, root};
    const int own = (rank - root + size) % size;
    const auto below = [&](int head, int count) {
        return Level{head + 1, count - 1, std::min(count - 1, tree.fanout)};
    };
    Level level = below(0, size);
    while (own >= level.first) {
        tree.parent = ring.ahead(level.first - 1);
        const int part = level.part_of(own);
        level = below(level.start(part), level.length(part));
    }
    for (int part = 0; part < level.parts; ++part) tree.children.push_back(ring.ahead(level.start(part)));
    return tree;
}

Tree Tree::postal(int size, int rank, int root, int radix, std::pmr::memory_resource& memory) {
    Tree tree{root, std::max(radix, 2), -1, std::pmr::vector<int>(&memory)};
    const Ring ring{size, root};
    const int own = (rank - root + size) % size;
    for (int head = 0, end = size; end - head > 1;) {
        const int child = end - std::max(1, (end - head + tree.fanout / 2 - 1) / tree.fanout);
        if (own == head) tree.children.push_back(ring.ahead(child));
        if (own == child) tree.parent = ring.ahead(head);
        (own < child ? end : head) = child;
    }
    return tree;
}

// Nodes are numbered in order from 1, so a node's height is its number of trailing zeros and the odd ones are leaves.
// The second tree shifts the ranks by one, which swaps leaves and inner nodes.
Tree Tree::twin(int size, int rank, int root, bool second, std::pmr::memory_resource& memory) {
    Tree tree{root, 2, -1, std::pmr::vector<int>(&memory)};
    const int nodes = size - 1;
    if (nodes == 0) return tree;
    const auto rank_at = [&](int node) { return (root + 1 + (node - 1 + second) % nodes) % size; };
    const int top = int(std::bit_floor(unsigned(nodes)));
    if (rank == root) {
        tree.children.push_back(rank_at(top));
        return tree;
    }
    const int node = ((rank - root - 1 + size) % size - second + nodes) % nodes + 1;

    int above = node;
    while (above != top && (above == node || above > nodes)) {
        const int bit = above & -above;
        above = (above - bit) | 2 * bit;
    }
    tree.parent = node == top ? root : rank_at(above);

    int reach = (node & -node) / 2;
    if (reach > 0) tree.children.push_back(rank_at(node - reach));
    while (node + reach > nodes) reach /= 2;
    if (reach > 0) tree.children.push_back(rank_at(node + reach));
    return tree;
}

} // namespace simx
