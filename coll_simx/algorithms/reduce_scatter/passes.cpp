#include "algorithms/reduce_scatter/passes.h"

namespace simx {

Passes::Passes(const Team& team, const Call& call, Ranks ranks)
    : team_(team), call_(call), ranks_(ranks), slices_(&team.arena()), offsets_(team.arena(), 2 * (ranks.size() + 1)) {
    // The fewer blocks are left, the wider the slices, so skewed counts take no more passes than even ones.
    for (size_t offset = 0;; offset += slices_.back().size) {
        size_t unfinished = 0;
        for (int rank = 0; rank < team.size(); ++rank) unfinished += call.in[rank].size() > offset;
        if (unfinished == 0) break;
        slices_.push_back({offset, call.reduction.whole(call.segment / unfinished)});
    }
}

Blocks Passes::pack(size_t pass) {
    const std::span<size_t> starts = offsets(pass);
    starts[0] = 0;
    for (int i = 0; i < ranks_.size(); ++i) starts[i + 1] = starts[i] + call_.in[ranks_[i]][slices_[pass]].size();
    Scratch& staging = staging_[pass % 2];
    if (staging.data().size() < starts.back()) staging = team_.scratch(starts.back());
    for (int i = 0; i < ranks_.size(); ++i) copy(staging.data().from(starts[i]), call_.in[ranks_[i]][slices_[pass]]);
    return packed(pass);
}

} // namespace simx
