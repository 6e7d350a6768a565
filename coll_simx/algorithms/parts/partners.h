// Who exchanges with whom in a round of recursive multiplying, for any number of ranks.
#pragma once

#include "algorithms/algorithms.h"
#include "topology/levels.h"

namespace simx {

// Each rank of a part has what that part holds, and gets what every other part holds from one of its ranks.
class Partners {
  public:
    Partners(const Team& team, int radix)
        : rank_(team.rank()),
          sources_(team.arena(), std::min(std::max(radix, 2), team.size())),
          targets_(team.arena(), 2 * sources_.size()) {}

    void find(const Level& level) {
        // The last rank of a longer part has no counterpart in a shorter one, whose ranks take turns to serve those.
        const int own = level.part_of(rank_), index = rank_ - level.start(own);
        parts_ = level.parts;
        target_count_ = 0;
        for (int step = 0; step < level.parts; ++step) {
            const int part = Ring{level.parts, own}.ahead(step), first = level.start(part), length = level.length(part);
            sources_[part] = first + (index < length ? index : own % length);
            if (index < length) targets_[target_count_++] = first + index;
            if (length > level.length(own) && index == part % level.length(own))
                targets_[target_count_++] = first + length - 1;
        }
    }
    // By part. Both lists include the own rank.
    Ranks sources() const { return {sources_.first(parts_)}; }
    Ranks targets() const { return {targets_.first(target_count_)}; }

  private:
    int rank_;
    Array<int> sources_, targets_;
    size_t parts_ = 0, target_count_ = 0;
};

} // namespace simx
