// Ranks divided again and again into nearly equal runs: the shape of k-nomial trees and of recursive multiplying.
// Runs keep rank order for reductions that do not commute, and do not depend on the root.
#pragma once

#include <algorithm>

#include "topology/ring.h"

namespace simx {

// A run of ranks and its division into parts, the longer ones first.
struct Level {
    int first, size, parts;

    int start(int part) const { return first + part * (size / parts) + std::min(part, size % parts); }
    int length(int part) const { return size / parts + (part < size % parts); }
    int part_of(int rank) const {
        const int offset = rank - first, shorter = size / parts, in_longer = size % parts * (shorter + 1);
        return offset < in_longer ? offset / (shorter + 1) : (offset - size % parts) / shorter;
    }
    // In a tree, the root stands for any run that holds it, and the first rank for the others.
    int head(int root) const { return root >= first && root < first + size ? root : first; }
    int head(int part, int root) const { return Level{start(part), length(part), 1}.head(root); }
};

// The runs that hold one rank, from the smallest that has another rank to the one that has all.
class Levels {
  public:
    Levels(int size, int rank, int radix) {
        for (int first = 0; size > 1;) {
            const Level& level = levels_[--smallest_] = {first, size, balanced_radix(size, radix)};
            const int part = level.part_of(rank);
            first = level.start(part);
            size = level.length(part);
        }
    }

    const Level* begin() const { return levels_ + smallest_; }
    const Level* end() const { return levels_ + most; }

  private:
    static constexpr int most = 31;
    Level levels_[most];
    int smallest_ = most;
};

} // namespace simx
