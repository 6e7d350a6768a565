// Every block goes straight to its rank, to k peers at a time. In place, pairs swap their blocks segment by segment.
// Cost: (P - 1)(a + mb), with the latencies of a window overlapped.
#include "algorithms/parts/padded.h"

namespace simx {
namespace {

Task swap_with(const Team& team, int peer, Data block, size_t segment) {
    Parcel parcel;
    for (const Range range : Segments(block.size(), segment)) {
        const Task sent = team.send(peer, block[range]);
        team.receive(peer, range.size, parcel);
        co_await parcel;
        co_await sent;
        copy(block[range], parcel.open());
        parcel.give_back();
    }
}

Task swap_in_place(const Team& team, const Call& call, size_t skipped) {
    const size_t segment = team.on_one_node() ? fragment_size : staging_limit / 16;
    Tasks swaps;
    for (int round = 0; round < team.size(); ++round) {
        const int peer = team.ring().partner(round);
        if (peer != team.rank() && call.out[peer].size() > skipped)
            swaps.add(swap_with(team, peer, call.out[peer], segment));
        co_await swaps.at_most(15);
    }
    co_await swaps;
}

Task exchange(const Team& team, const Call& call, size_t skipped) {
    const Ring ring = team.ring();
    Tasks transfers;
    for (int first = 1; first == 1 || first < ring.size; first += call.radix) {
        const int end = std::min(first + call.radix, ring.size);
        for (int step = first; step < end; ++step)
            if (const Data block = call.in[ring.ahead(step)]; block.size() > skipped)
                transfers.add(team.send(ring.ahead(step), block));
        if (first == 1) transfers.add(team.copy(call.out[ring.position], call.in[ring.position]));
        for (int step = first; step < end; ++step)
            if (const Data block = call.out[ring.behind(step)]; block.size() > skipped)
                transfers.add(team.receive(ring.behind(step), block));
        co_await transfers.at_most(end < ring.size ? call.radix : 0);
    }
}

} // namespace

Task alltoall_longer_than(const Team& team, const Call& call, size_t skipped) {
    return call.in_place ? swap_in_place(team, call, skipped) : exchange(team, call, skipped);
}

Task alltoall_direct(const Team& team, const Call& call) {
    return alltoall_longer_than(team, call, 0);
}

} // namespace simx
