// SimGrid's lr: a reduce-scatter and an allgather round a ring that visits node after node, for operations that
// commute. The first chunks take the remainder. Cost: 2 (P - 1) a + (2b + g) n (P - 1) / P.
#include "algorithms/algorithms.h"

namespace simx {
namespace {

// One step of the reduce-scatter. In place there is nowhere to receive, so pieces pass through two parcels in turn.
Task pass_on(const Team& team, const Call& call, int to, Data sent, int from, Data own, Data sum) {
    const size_t piece = call.segment ? call.segment : call.in_place ? 256 * KiB : call.bytes;
    const Segments outgoing(sent.size(), call.reduction.whole(piece)),
        incoming(sum.size(), call.reduction.whole(piece));
    Parcel parcels[2];
    Task arrivals[2];
    Tasks sends;
    for (size_t k = 0; k <= std::max(outgoing.count(), incoming.count()); ++k) {
        sends.add(team.send(to, sent[outgoing[k]]));
        if (k < incoming.count() && call.in_place) team.receive(from, incoming[k].size, parcels[k % 2]);
        if (!call.in_place) arrivals[k % 2] = team.receive(from, sum[incoming[k]]);
        if (k > 0 && k <= incoming.count()) {
            const Range range = incoming[k - 1];
            Parcel& parcel = parcels[(k - 1) % 2];
            co_await parcel;
            co_await arrivals[(k - 1) % 2];
            call.reduction.combine(sum[range], own[range], call.in_place ? parcel.open() : sum[range], team.arena());
            parcel.give_back();
        }
        co_await sends.at_most(2);
    }
    co_await sends;
}

} // namespace

Task allreduce_lr(const Team& team, const Call& call) {
    const Groups nodes = team.nodes();
    const Ring ring{team.size(), nodes.position(team.rank())};
    const int next = nodes.at(ring.next()), previous = nodes.at(ring.previous());
    const Blocks in = Blocks::split(call.in.whole(), ring.size, call.reduction.unit()), out = in.over(call.out.whole());
    if (ring.size == 1) copy(out[0], in[0]);

    for (int step = 0; step < ring.size - 1; ++step) {
        const Data sent = (step == 0 ? in : out)[ring.behind(step + 1)];
        const int chunk = ring.behind(step + 2);
        co_await pass_on(team, call, next, sent, previous, in[chunk], out[chunk]);
    }
    for (int step = 0; step < ring.size - 1; ++step) {
        const Task sent = team.send(next, out[ring.behind(step)]);
        co_await team.receive(previous, out[ring.behind(step + 1)]);
        co_await sent;
    }
}

} // namespace simx
