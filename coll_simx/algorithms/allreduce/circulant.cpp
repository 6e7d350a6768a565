// A circulant reduce-scatter and allgather with radix k, for operations that commute: the ring's volume in
// logarithmic rounds, for any P. Cost: 2 log_k P a + (2b + g) n (P - 1) / P.
#include "algorithms/parts/circulant.h"

namespace simx {

Task allreduce_circulant(const Team& team, const Call& call) {
    for (const Range range : call.reduction.segments(call.bytes, call.segment)) {
        const Blocks in = Blocks::split(call.in.whole()[range], team.size(), call.reduction.unit());
        const Blocks out = in.over(call.out.whole()[range]);
        co_await circulant_fold(team, in, out, call.reduction, call.radix);
        co_await circulant_allgather(team, out, call.radix);
    }
}

} // namespace simx
