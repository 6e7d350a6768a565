// Two algorithms that reduce the whole vector in rank order, and only then take it apart.
#include "algorithms/reduce_scatter/passes.h"

namespace simx {

// Every rank gets all sums by recursive multiplying, and keeps its own. Cost: that allreduce of Pm.
Task reduce_scatter_multiplying(const Team& team, const Call& call) {
    Passes passes(team, call, team.everyone());
    Call whole = call;
    for (size_t pass = 0; pass < passes.count(); ++pass) {
        const Blocks blocks = passes.pack(pass);
        whole.in = whole.out = blocks.whole();
        whole.bytes = blocks.whole().size();
        co_await allreduce_multiplying(team, whole);
        copy(passes.result(pass), blocks[team.rank()]);
    }
}

// Cost: a k-nomial reduce of Pm, and a scatter.
Task reduce_scatter_tree(const Team& team, const Call& call) {
    Passes passes(team, call, team.everyone());
    Call whole = call;
    whole.segment = std::min(call.segment, team.on_one_node() ? short_fragment : 256 * KiB);
    for (size_t pass = 0; pass < passes.count(); ++pass) {
        const Blocks blocks = passes.pack(pass);
        whole.in = whole.out = blocks.whole();
        whole.bytes = blocks.whole().size();
        co_await reduce_knomial(team, whole);
        co_await collective::scatter(team, blocks, passes.result(pass), 0);
    }
}

} // namespace simx
