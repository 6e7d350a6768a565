// SimGrid's loosely_lr: a ring of nodes for each index within a node, and each arriving block is shared within the
// node while the next is in flight. On a smaller node a member serves several rings.
// Cost: (N - 1)(a + mb) on the network, overlapped with the sharing.
#include "algorithms/algorithms.h"

namespace simx {

Task allgather_loosely_lr(const Team& team, const Call& call) {
    const Groups nodes = team.nodes();
    const Ring ring{nodes.count(), nodes.group_of(team.rank())};
    const int node = ring.position, index = nodes.index_of(team.rank());
    Array<int> members(team.arena(), nodes.size(node));
    for (size_t i = 0; i < members.size(); ++i) members[i] = nodes.member(node, int(i));
    const auto block = [&](int round, int lane) { return call.out[nodes.member(ring.behind(round), lane)]; };

    Tasks rounds[3];
    rounds[0].add(team.copy(block(0, index), call.in.whole()));
    for (int round = 0; round < ring.size; ++round) {
        Tasks& transfers = rounds[round % 3];
        if (round > 0) co_await transfers;
        const bool last = round == ring.size - 1;
        const int lanes = nodes.size(ring.behind(round));

        for (int lane = index; lane < lanes; lane += int(members.size())) {
            const Data data = round == 0 ? call.in.whole() : block(round, lane);
            transfers.add(team.multicast(Ranks(members.first(index)), data));
            if (!last) transfers.add(team.send(nodes.member(ring.next(), lane), data));
            transfers.add(team.multicast(Ranks(members.subspan(index + 1)), data));
        }
        Tasks arrivals;
        for (int lane = index; !last && lane < nodes.size(ring.behind(round + 1)); lane += int(members.size()))
            arrivals.add(team.receive(nodes.member(ring.previous(), lane), block(round + 1, lane)));
        for (int lane = 0; lane < lanes; ++lane)
            if (const int server = nodes.member(node, lane); server != team.rank())
                transfers.add(team.receive(server, block(round, lane)));
        co_await arrivals;
    }
    for (Tasks& transfers : rounds) co_await transfers;
}

} // namespace simx
