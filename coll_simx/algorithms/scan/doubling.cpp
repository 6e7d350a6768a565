// In round i a rank passes the sum of the 2^i ranks up to itself on to the rank 2^i higher.
// Cost: log_2 P (a + n (b + g)).
#include "algorithms/algorithms.h"

namespace simx {

Task scan_doubling(const Team& team, const Call& call) {
    const bool inclusive = call.collective == simx_scan;
    const Segments segments = call.reduction.segments(call.bytes, call.segment);
    const Scratch partial = team.scratch(inclusive ? 0 : segments.longest());
    Parcel lower;
    for (const Range range : segments) {
        const Data out = call.out.whole()[range], target = inclusive ? out : partial.first(range.size);
        Data sum = call.in.whole()[range];
        for (int64_t distance = 1; distance < team.size(); distance *= 2) {
            const Task sent =
                distance < team.size() - team.rank() ? team.send(int(team.rank() + distance), sum) : Task();
            if (distance <= team.rank()) team.receive(int(team.rank() - distance), range.size, lower);
            co_await lower;
            co_await sent;
            if (distance > team.rank()) continue;

            const Data before = lower.open();
            call.reduction.combine(target, before, sum, team.arena());
            sum = target;
            if (!inclusive && distance == 1) copy(out, before);
            if (!inclusive && distance > 1) call.reduction.combine(out, before, out, team.arena());
            lower.give_back();
        }
        if (inclusive) copy(out, sum);
    }
}

} // namespace simx
