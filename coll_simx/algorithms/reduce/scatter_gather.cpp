// Every rank reduces a share of S bytes at a time, and the root gathers the shares. Cost: a reduce_scatter and a
// gather.
#include "algorithms/algorithms.h"

namespace simx {

Task reduce_scatter_gather(const Team& team, const Call& call) {
    const size_t unit = call.reduction.unit(), share = call.reduction.batch(call.segment);
    const bool is_root = team.rank() == call.root;
    const Scratch staging = team.scratch(is_root ? 0 : std::min(share, call.bytes));
    for (const Range range : Segments(call.bytes, team.size() * share)) {
        const Blocks in = Blocks::split(call.in.whole()[range], team.size(), unit);
        const Blocks out = is_root ? in.over(call.out.whole()[range]) : in;
        const Data own = is_root ? out[call.root] : staging.first(in[team.rank()].size());
        co_await collective::reduce_scatter(team, in, own, call.reduction);
        co_await collective::gather(team, own, out, call.root);
    }
}

} // namespace simx
