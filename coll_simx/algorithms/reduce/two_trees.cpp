// The two-tree bcast backwards, for operations that commute. Cost: n (b + g) + log_2 P (a + 2S (b + g)).
#include "algorithms/parts/fold.h"
#include "topology/tree.h"

namespace simx {
namespace {

Task reduce_up(const Team& team, const Call& call, Tree tree, Data in, Data out) {
    const bool is_root = tree.parent < 0, is_leaf = tree.children.empty() && !is_root;
    tree.children.push_back(team.rank());
    const Segments segments = call.reduction.segments(in.size(), call.segment);
    // While one segment is combined, the next is arriving and the one before is leaving.
    constexpr size_t depth = 3;
    const Scratch partials = team.scratch(is_root || is_leaf ? 0 : depth * segments.longest());
    const auto sum = [&](size_t k) {
        const Range range = segments[k];
        return is_root ? out[range] : is_leaf ? in[range] : partials[{k % depth * segments.longest(), range.size}];
    };
    Tasks sends[depth];
    Task folds[depth];
    for (size_t k = 0; k <= segments.count(); ++k) {
        if (k < segments.count() && !is_leaf)
            folds[k % depth] =
                fold(team, Ranks(tree.children), in[segments[k]], sum(k), call.reduction, sends[k % depth]);
        if (k == 0) continue;
        co_await folds[(k - 1) % depth];
        co_await sends[(k - 1) % depth];
        if (!is_root) sends[(k - 1) % depth].add(team.send(tree.parent, sum(k - 1)));
    }
    for (Tasks& pending : sends) co_await pending;
}

} // namespace

Task reduce_two_trees(const Team& team, const Call& call) {
    const int trees = team.size() > 2 ? 2 : 1;
    const Blocks in = Blocks::split(call.in.whole(), trees, call.reduction.unit()), out = in.over(call.out.whole());
    Tasks running;
    for (int i = 0; i < trees; ++i)
        running.add(reduce_up(team, call, Tree::twin(team.size(), team.rank(), call.root, i == 1, team.arena()), in[i],
                              out[i]));
    co_await running;
}

} // namespace simx
