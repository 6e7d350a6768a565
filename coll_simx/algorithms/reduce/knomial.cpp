// Up a k-nomial tree, in segments. It keeps rank order, and the grouping does not depend on the root.
// Cost: log_k P (a + (k - 1) n (b + g)).
#include "algorithms/parts/fold.h"
#include "topology/levels.h"

namespace simx {

Task reduce_knomial(const Team& team, const Call& call) {
    const Levels levels(team.size(), team.rank(), call.radix);
    const Segments segments = call.reduction.segments(call.bytes, call.segment);
    Array<int> heads(team.arena(), std::min(std::max(call.radix, 2), team.size()));
    Scratch partials[2];
    Tasks sends[2];

    for (size_t k = 0; k < segments.count(); ++k) {
        const Range range = segments[k];
        Data sum = call.in.whole()[range];
        for (const Level& level : levels) {
            if (const int head = level.head(call.root); head != team.rank()) {
                co_await sends[k % 2];
                sends[k % 2].add(team.send(head, sum));
                break;
            }
            for (int part = 0; part < level.parts; ++part) heads[part] = level.head(part, call.root);
            if (team.rank() != call.root && k < 2 && partials[k].data().empty()) partials[k] = team.scratch(range.size);
            const Data target = team.rank() == call.root ? call.out.whole()[range] : partials[k % 2].first(range.size);
            co_await fold(team, Ranks(heads.first(level.parts)), sum, target, call.reduction, sends[k % 2]);
            sum = target;
        }
        if (team.rank() == call.root) copy(call.out.whole()[range], sum);
    }
    for (Tasks& pending : sends) co_await pending;
}

} // namespace simx
