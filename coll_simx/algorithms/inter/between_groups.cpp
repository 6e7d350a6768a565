// Collectives on an intercommunicator. Vectors cross between the groups once, at their first ranks, with an ordinary
// collective on each side; blocks go straight to their rank.
#include "algorithms/algorithms.h"

namespace simx {
namespace {

constexpr size_t segment = 1 * MiB;

Task exchange_with_leader(const Team& remote, Data sent, Data received) {
    const Task sending = remote.send(0, sent);
    co_await remote.receive(0, received);
    co_await sending;
}

Task barrier(const Team& team, Team remote) {
    co_await collective::barrier(team);
    if (team.rank() == 0) {
        const Task sent = remote.signal(0);
        co_await remote.await_signal(0);
        co_await sent;
    }
    co_await collective::barrier(team);
}

Task bcast(const Team& team, Team remote, const Call& call) {
    const Data data = call.out.whole();
    if (call.root == SIMX_ROOT_HERE) {
        co_await remote.send(0, data);
        co_return;
    }
    if (team.rank() == 0) co_await remote.receive(call.root, data);
    co_await collective::bcast(team, data, 0);
}

Task reduce(const Team& team, Team remote, const Call& call) {
    const bool is_root = call.root == SIMX_ROOT_HERE;
    const Segments segments = call.reduction.segments((is_root ? call.out : call.in).whole().size(), segment);
    const Scratch sum = team.scratch(!is_root && team.rank() == 0 ? segments.longest() : 0);
    for (const Range range : segments) {
        if (is_root) {
            co_await remote.receive(0, call.out.whole()[range]);
            continue;
        }
        co_await collective::reduce(team, call.in.whole()[range], sum.first(range.size), call.reduction, 0);
        co_await remote.send(call.root, sum.first(range.size));
    }
}

// Allreduce and reduce_scatter differ only in how the other group's sum is spread.
Task reduce_for_each_other(const Team& team, Team remote, const Call& call) {
    const Segments segments = call.reduction.segments(call.in.whole().size(), segment);
    const bool leads = team.rank() == 0, scatters = call.collective != simx_allreduce;
    const Scratch ours = team.scratch(leads ? segments.longest() : 0);
    Array<size_t> offsets(team.arena(), scatters ? team.size() + 1 : 0);
    for (const Range range : segments) {
        co_await collective::reduce(team, call.in.whole()[range], ours.first(range.size), call.reduction, 0);
        const Scratch theirs = team.scratch(leads && scatters ? range.size : 0);
        const Data sum = !scatters ? call.out.whole()[range]
                         : leads   ? theirs.first(range.size)
                                   : Data(nullptr, range.size);
        if (leads) co_await exchange_with_leader(remote, ours.first(range.size), sum);
        if (!scatters) {
            co_await collective::bcast(team, sum, 0);
            continue;
        }
        for (int rank = 0; rank <= team.size(); ++rank)
            offsets[rank] = std::clamp(call.in.offset(rank), range.offset, range.offset + range.size);
        const Blocks blocks(sum, offsets.data());
        const Range own{offsets[team.rank()] - call.in.offset(team.rank()), blocks[team.rank()].size()};
        co_await collective::scatter(team, blocks, call.out.whole()[own], 0);
    }
}

// Both groups walk the same rounds of pairs, so a window of transfers cannot deadlock.
Task exchange_blocks(const Team& team, Team remote, const Call& call, bool same_to_all) {
    const Ring ring{std::max(team.size(), remote.size()), team.rank()};
    Tasks transfers;
    for (int round = 0; round < ring.size; ++round) {
        const int peer = ring.partner(round);
        if (peer >= remote.size()) continue;
        transfers.add(remote.send(peer, same_to_all ? call.in.whole() : call.in[peer]));
        transfers.add(remote.receive(peer, call.out[peer]));
        co_await transfers.at_most(widest_window);
    }
    co_await transfers;
}

Task gather_or_scatter(const Team& /*team*/, Team remote, const Call& call, bool gathers) {
    Tasks transfers;
    if (call.root != SIMX_ROOT_HERE)
        transfers.add(gathers ? remote.send(call.root, call.in.whole()) : remote.receive(call.root, call.out.whole()));
    for (int peer = 0; call.root == SIMX_ROOT_HERE && peer < remote.size(); ++peer) {
        transfers.add(gathers ? remote.receive(peer, call.out[peer]) : remote.send(peer, call.in[peer]));
        co_await transfers.at_most(widest_window);
    }
    co_await transfers;
}

} // namespace

Task between_groups(const Team& team, const Call& call) {
    const Team remote = team.remote(call.remote_size);
    if (call.root == SIMX_BYSTANDER) return {};
    switch (call.collective) {
        case simx_barrier: return barrier(team, remote);
        case simx_bcast: return bcast(team, remote, call);
        case simx_reduce: return reduce(team, remote, call);
        case simx_allreduce:
        case simx_reduce_scatter:
        case simx_reduce_scatter_block: return reduce_for_each_other(team, remote, call);
        case simx_gather:
        case simx_gatherv: return gather_or_scatter(team, remote, call, true);
        case simx_scatter:
        case simx_scatterv: return gather_or_scatter(team, remote, call, false);
        case simx_allgather:
        case simx_allgatherv: return exchange_blocks(team, remote, call, true);
        default: return exchange_blocks(team, remote, call, false);
    }
}

} // namespace simx
