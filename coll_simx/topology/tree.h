// One rank's view of a tree.
#pragma once

#include <memory_resource>
#include <vector>

#include "placement/groups.h"

namespace simx {

// The fields of Open MPI's ompi_coll_tree_t, without its limit on the fan-out.
struct Tree {
    int root, fanout;
    int parent; // -1 at the root
    std::pmr::vector<int> children;

    // In a k-nomial tree, the ranks at and below this rank and each of its children.
    struct Run {
        int first, count;
    } own{};
    std::pmr::vector<Run> below{children.get_allocator()};

    // `fanout` chains below the root, which visit the groups one after another from the root's.
    static Tree chain(const Groups& groups, int rank, int root, int fanout, std::pmr::memory_resource& memory);
    // The tree over `Levels`. The children with the most ranks below them come first.
    static Tree knomial(int size, int rank, int root, int radix, std::pmr::memory_resource& memory);
    // Each rank divides the rest of its run evenly among `fanout` children.
    static Tree kary(int size, int rank, int root, int fanout, std::pmr::memory_resource& memory);
    // Each rank hands the last 1 / `radix` of its run to a child, again and again. That suits the postal model, in
    // which a rank sends several messages before its first has arrived. Radix 2 gives a binomial tree.
    static Tree postal(int size, int rank, int root, int radix, std::pmr::memory_resource& memory);
    // One of two binary trees below the root, such that no other rank has children in both. From Sanders, Speck and
    // Traff, "Two-tree algorithms for full bandwidth broadcast, reduction and scan".
    static Tree twin(int size, int rank, int root, bool second, std::pmr::memory_resource& memory);
};

} // namespace simx
