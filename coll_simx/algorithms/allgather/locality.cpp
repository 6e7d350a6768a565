// Bruck's allgather among nodes, with a node's members as its ports: each sends one network message per round, and
// shares what it gets within the node. After Bienz, Gautam and Kharel, "A Locality-Aware Bruck Allgather".
// Cost: log_(c+1) N a + (N - 1) mb on the network.
#include "algorithms/parts/circulant.h"
#include "algorithms/parts/hierarchy.h"

namespace simx {

Task allgather_locality(const Team& team, const Call& call) {
    const Team local = team.own_group(), lane = team.lane(local.rank());
    const GroupedBlocks blocks(team, team.groups(), call.out, GroupedBlocks::Storage::callers_if_possible);
    const Ring ring = lane.ring();
    co_await collective::allgather(local, call.in.whole(), blocks.members(ring.position));

    const Circulant rounds(ring.size, lane_count(team, call) + 1);
    for (int r = 0; r < rounds.rounds(); ++r) {
        const Circulant::Round round = rounds[r];
        const int ports = (round.reached - 1) / round.held;
        const auto run_from = [&](int first, int port) {
            return WrappedRun(blocks.by_group(), ring.size, first, round.run((port + 1) * round.held));
        };
        const auto arrival = [&](int port) { return run_from(ring.ahead((port + 1) * round.held), port); };

        Tasks transfers;
        if (const int port = local.rank(); port < ports) {
            const int distance = (port + 1) * round.held;
            transfers.add(send_run(lane, ring.behind(distance), run_from(ring.position, port)));
            co_await receive_run(lane, ring.ahead(distance), arrival(port));
            transfers.add(local.multicast(local.everyone(), arrival(port).head));
            transfers.add(local.multicast(local.everyone(), arrival(port).tail));
        }
        for (int port = 0; port < ports; ++port) {
            if (port == local.rank()) continue;
            transfers.add(local.receive(port, arrival(port).head));
            transfers.add(local.receive(port, arrival(port).tail));
        }
        co_await transfers;
    }
    blocks.store_for_caller();
}

} // namespace simx
