// Recursive multiplying with radix k, for any P: in each round, up to k neighbouring runs of ranks swap their sums, and
// everybody combines them in rank order. Runs differ by at most one rank, so no extra round is needed.
// Cost: log_k P (a + (k - 1) n (b + g)).
#include "algorithms/parts/fold.h"
#include "algorithms/parts/partners.h"

namespace simx {

Task allreduce_multiplying(const Team& team, const Call& call) {
    const Levels levels(team.size(), team.rank(), call.radix);
    Partners partners(team, call.radix);
    Tasks sends;

    for (const Range range : call.reduction.segments(call.bytes, call.segment)) {
        Data sum = call.in.whole()[range];
        for (const Level& level : levels) {
            partners.find(level);
            sends.add(team.multicast(partners.targets(), sum));
            co_await fold(team, partners.sources(), sum, call.out.whole()[range], call.reduction, sends);
            sum = call.out.whole()[range];
        }
        copy(call.out.whole()[range], sum);
    }
}

} // namespace simx
