// Every block goes straight to its rank, to k peers at a time. In place, pairs swap their blocks segment by segment.
// Cost: (P - 1)(a + mb), with the latencies of a window overlapped.
#include "algorithms/parts/exchange.h"
#include "algorithms/parts/padded.h"
#include "algorithms/parts/window.h"

namespace simx {
namespace {

Task replace_once_sent(const Team& team, int peer, Data piece, Task sent) {
    Parcel parcel;
    team.receive(peer, piece.size(), parcel);
    co_await parcel;
    co_await sent;
    copy(piece, parcel.open());
}

Task swap_with(const Team& team, int peer, const Data& block);

// One of two blocks has to leave its device to make room, and the segments are too short to be copied one by one.
SIMX_LONG_PATH Task swap_through_host(const Team& team, int peer, Data block, size_t segment) {
    const Segments pieces(block.size(), device_piece / segment * segment);
    const Scratch staging = team.scratch(pieces.longest());
    for (const Range range : pieces) {
        copy(staging.data(), block[range]);
        co_await swap_with(team, peer, staging.first(range.size));
        copy(block[range], staging.data());
    }
}

Task swap_with(const Team& team, int peer, const Data& block) {
    const Segments segments(block.size(), team.on_one_node() ? fragment_among(team.size()) : staging_limit / 16);
    if (segments.count() > 1 && block.on_device()) return swap_through_host(team, peer, block, segments.longest());
    return in_window(team, segments.count(), 1, [&team, peer, block, segments](size_t index) {
        const Data piece = block[segments[index]];
        Task sent = team.send(peer, piece);
        return sent.done() ? team.receive(peer, piece) : replace_once_sent(team, peer, piece, std::move(sent));
    });
}

Task swap_in_place(const Team& team, const Call& call, const PaddedBlocks* padded) {
    return in_window(team, team.size(), 16, [&, padded](int round) {
        const int peer = team.ring().partner(round);
        const Data block = call.out[peer];
        return peer != team.rank() && PaddedBlocks::sends_apart(padded, block) ? swap_with(team, peer, block) : Task();
    });
}

// Where segments are asked for, they are for the network: shared memory has its own.
template <class Transfer>
Task in_segments(const Team& team, const Call& call, int peer, const Data& block, Transfer transfer) {
    if (call.segment == 0 || block.size() <= call.segment || team.is_near(peer)) return transfer(peer, block);
    const Segments segments(block.size(), call.segment);
    return slide_window(team, segments.count(), 4,
                        [=](size_t index) { return transfer(peer, block[segments[index]]); });
}

// With the ranks from `first` steps away, up to the radix.
SIMX_SHORT_PATH Task exchange_batch(const Team& team, const Call& call, const PaddedBlocks* padded, int first) {
    const Ring ring = team.ring();
    const int end = std::min(first + call.radix, ring.size);
    Tasks transfers;
    const auto send = [&] {
        for (int step = first; step < end; ++step)
            if (const Data block = call.in[ring.ahead(step)]; PaddedBlocks::sends_apart(padded, block))
                transfers.add(in_segments(team, call, ring.ahead(step), block,
                                          [&team](int to, const Data& piece) { return team.send(to, piece); }));
        if (first == 1) transfers.add(team.copy(call.out[ring.position], call.in[ring.position]));
    };
    const auto receive = [&] {
        for (int step = first; step < end; ++step)
            if (const Data block = call.out[ring.behind(step)]; PaddedBlocks::comes_apart(padded, ring.behind(step)))
                transfers.add(in_segments(team, call, ring.behind(step), block,
                                          [&team](int from, const Data& piece) { return team.receive(from, piece); }));
    };
    post_exchange(team, send, receive, call.bytes >= 8 * KiB);
    return transfers.join(team);
}

} // namespace

Task alltoall_apart(const Team& team, const Call& call, const PaddedBlocks* padded) {
    if (call.in_place) return swap_in_place(team, call, padded);
    if (team.size() - 1 <= call.radix) return exchange_batch(team, call, padded, 1);
    return in_window(team, divide_up(team.size() - 1, call.radix), 2,
                     [&, padded](int batch) { return exchange_batch(team, call, padded, 1 + batch * call.radix); });
}

Task alltoall_direct(const Team& team, const Call& call) {
    return alltoall_apart(team, call, nullptr);
}

} // namespace simx
