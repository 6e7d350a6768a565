// Recursive multiplying with radix k, for any P: in each round, up to k neighbouring runs of ranks swap their sums, and
// everybody combines them in rank order. Runs differ by at most one rank, so no extra round is needed.
// Cost: log_k P (a + (k - 1) n (b + g)).
#include "algorithms/parts/fold.h"
#include "topology/levels.h"

namespace simx {

Task allreduce_multiplying(const Team& team, const Call& call) {
    const Levels levels(team.size(), team.rank(), call.radix);
    const int most_parts = std::min(std::max(call.radix, 2), team.size());
    Array<int> sources(team.arena(), most_parts), targets(team.arena(), 2 * most_parts);
    Tasks sends;

    for (const Range range : call.reduction.segments(call.bytes, call.segment)) {
        Data sum = call.in.whole()[range];
        for (const Level& level : levels) {
            // The last rank of a longer run has no counterpart in a shorter one, whose ranks take turns to serve those.
            const int own = level.part_of(team.rank()), index = team.rank() - level.start(own);
            size_t count = 0;
            for (int step = 0; step < level.parts; ++step) {
                const int part = Ring{level.parts, own}.ahead(step), first = level.start(part),
                          length = level.length(part);
                sources[part] = first + (index < length ? index : own % length);
                if (index < length) targets[count++] = first + index;
                if (length > level.length(own) && index == part % level.length(own))
                    targets[count++] = first + length - 1;
            }
            sends.add(team.multicast(Ranks(targets.first(count)), sum));
            co_await fold(team, Ranks(sources.first(level.parts)), sum, call.out.whole()[range], call.reduction, sends);
            sum = call.out.whole()[range];
        }
        copy(call.out.whole()[range], sum);
    }
}

} // namespace simx
