// Blocks travel round a ring that visits node after node. Cost: (P - 1)(a + mb).
#include "algorithms/algorithms.h"

namespace simx {

Task allgather_ring(const Team& team, const Call& call) {
    const Groups nodes = team.nodes();
    const Ring ring{team.size(), nodes.position(team.rank())};
    const auto block = [&](int step) { return call.out[nodes.at(ring.behind(step))]; };
    Tasks sends;
    sends.add(team.copy(block(0), call.in.whole()));
    for (int step = 0; step < ring.size - 1; ++step) {
        sends.add(team.send(nodes.at(ring.next()), step == 0 ? call.in.whole() : block(step)));
        co_await team.receive(nodes.at(ring.previous()), block(step + 1));
        co_await sends.at_most(2);
    }
    co_await sends;
}

} // namespace simx
