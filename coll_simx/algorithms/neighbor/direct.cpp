// Every block goes straight to its neighbour. Cost: a + mb for each neighbour, with the latencies overlapped.
#include "algorithms/algorithms.h"

namespace simx {

SIMX_SHORT_PATH Task neighbor_direct(const Team& team, const Call& call) {
    const simx_neighbors& neighbors = *call.neighbors;
    const bool same_to_all = simx_has(call.collective, SIMX_ONE_INPUT);
    Tasks transfers;
    int own_slot = 0;
    for (int i = 0; i < neighbors.destination_count; ++i) {
        // Blocks between two ranks match in order. In a grid, what goes up arrives from below, so up goes first.
        const int index = neighbors.cartesian ? i ^ 1 : i, to = neighbors.destinations[index];
        if (to < 0) continue;
        const Data block = same_to_all ? call.in.whole() : call.in[index];
        if (to != team.rank()) {
            transfers.add(team.send(to, block));
            continue;
        }
        while (own_slot < neighbors.source_count && neighbors.sources[own_slot] != to) ++own_slot;
        if (own_slot < neighbors.source_count) transfers.add(team.copy(call.out[own_slot++], block));
    }
    for (int i = 0; i < neighbors.source_count; ++i)
        if (const int from = neighbors.sources[i]; from >= 0 && from != team.rank())
            transfers.add(team.receive(from, call.out[i]));
    return transfers.join(team);
}

} // namespace simx
