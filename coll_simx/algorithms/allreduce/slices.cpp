// Every rank reduces a slice of S bytes at a time in rank order, and sends it to all. A rank's work does not grow with
// P. Cost: 2a per round, and 2nb + ng.
#include "algorithms/algorithms.h"

namespace simx {

Task allreduce_slices(const Team& team, const Call& call) {
    Call scattering = call, gathering = call;
    scattering.in_place = false; // a slice lands exactly on its own input
    scattering.segment = call.reduction.batch(call.segment);
    for (const Range range : Segments(call.bytes, team.size() * scattering.segment)) {
        scattering.in = Blocks::split(call.in.whole()[range], team.size(), call.reduction.unit());
        gathering.out = scattering.in.over(call.out.whole()[range]);
        scattering.out = gathering.in = gathering.out[team.rank()];
        co_await reduce_scatter_flat(team, scattering);
        co_await allgather_flat(team, gathering);
    }
}

} // namespace simx
