#include "algorithms/parts/circulant.h"

#include "algorithms/parts/exchange.h"

namespace simx {
namespace {

Scratch joint_for(const Team& team, const WrappedRun& run) {
    const bool joins =
        !run.head.empty() && !run.tail.empty() && run.travels_whole() && !team.execution().follows_device_rules;
    return team.scratch(joins ? run.size() : 0);
}

} // namespace

Task send_run(const Team& team, int to, WrappedRun run) {
    const Scratch joint = joint_for(team, run);
    if (!joint.data().empty()) {
        copy(joint.data(), run.head);
        copy(joint.data().from(run.head.size()), run.tail);
        co_await team.send(to, joint.data());
    } else {
        const Task head = team.send(to, run.head);
        co_await team.send(to, run.tail);
        co_await head;
    }
}

Task receive_run(const Team& team, int from, WrappedRun run) {
    const Scratch joint = joint_for(team, run);
    if (!joint.data().empty()) {
        co_await team.receive(from, joint.data());
        copy(run.head, joint.data());
        copy(run.tail, joint.data().from(run.head.size()));
    } else {
        const Task head = team.receive(from, run.head);
        co_await team.receive(from, run.tail);
        co_await head;
    }
}

Task circulant_allgather(const Team& team, Blocks blocks, int radix, int holder) {
    const Ring ring = team.ring();
    const Circulant rounds(ring.size, radix);
    Tasks sends;
    for (int r = 0; r < rounds.rounds(); ++r) {
        const Circulant::Round round = rounds[r];
        Tasks receives;
        const auto send = [&] {
            for (int distance = round.held; distance < round.reached; distance += round.held)
                if (const int to = ring.behind(distance); to != holder)
                    sends.add(send_run(team, to, {blocks, ring.size, ring.position, round.run(distance)}));
        };
        const auto receive = [&] {
            for (int distance = round.held; distance < round.reached; distance += round.held)
                if (const int from = ring.ahead(distance); ring.position != holder)
                    receives.add(receive_run(team, from, {blocks, ring.size, from, round.run(distance)}));
        };
        post_exchange(team, send, receive);
        co_await receives;
    }
    co_await sends;
}

Task circulant_fold(const Team& team, Blocks in, Blocks work, const Reduction& reduction, int radix) {
    const Ring ring = team.ring();
    const Circulant rounds(ring.size, radix);
    if (rounds.rounds() == 0) copy(work[0], in[0]);
    Tasks sends;
    for (int r = rounds.rounds() - 1; r >= 0; --r, in = work) {
        const Circulant::Round round = rounds[r];
        const int peers = (round.reached - 1) / round.held;
        const auto own_run = [&](const Blocks& blocks, int peer) {
            return WrappedRun(blocks, ring.size, ring.position, round.run((peer + 1) * round.held));
        };
        Array<Parcel> parcels(team.arena(), 2 * peers);
        const auto send = [&] {
            for (int peer = 0; peer < peers; ++peer) {
                const int distance = (peer + 1) * round.held, to = ring.ahead(distance);
                sends.add(send_run(team, to, {in, ring.size, to, round.run(distance)}));
            }
        };
        const auto receive = [&] {
            for (int peer = 0; peer < peers; ++peer) {
                const int from = ring.behind((peer + 1) * round.held);
                const WrappedRun run = own_run(work, peer);
                if (run.size() > 0)
                    team.receive(from, run.travels_whole() ? run.size() : run.head.size(), parcels[2 * peer]);
                if (!run.travels_whole()) team.receive(from, run.tail.size(), parcels[2 * peer + 1]);
            }
        };
        post_exchange(team, send, receive);
        // With an odd count, the last block that stays gets nothing in this round.
        if (round.run(round.held) < round.held) copy(work[ring.ahead(round.held - 1)], in[ring.ahead(round.held - 1)]);

        for (int peer = 0; peer < peers; ++peer) {
            co_await parcels[2 * peer];
            co_await parcels[2 * peer + 1];
            const WrappedRun sum = own_run(work, peer), own = own_run(peer == 0 ? in : work, peer);
            const Data head = parcels[2 * peer].open();
            const Data tail = sum.travels_whole() ? head.from(sum.head.size()) : parcels[2 * peer + 1].open();
            reduction.combine(sum.head, own.head, head.first(sum.head.size()), team.arena());
            reduction.combine(sum.tail, own.tail, tail, team.arena());
        }
    }
    co_await sends;
}

} // namespace simx
