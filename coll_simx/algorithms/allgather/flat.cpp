// Everybody sends to everybody. On a node each block is written once and read by all. Cost: a + (P - 1) mb.
#include "algorithms/algorithms.h"

namespace simx {

SIMX_SHORT_PATH Task allgather_flat(const Team& team, const Call& call) {
    Tasks transfers;
    transfers.add(team.multicast(team.everyone(), call.in.whole()));
    transfers.add(team.copy(call.out[team.rank()], call.in.whole()));
    for (int step = 1; step < team.size(); ++step) {
        const int from = team.ring().behind(step);
        transfers.add(team.receive(from, call.out[from]));
    }
    return transfers.join(team);
}

} // namespace simx
