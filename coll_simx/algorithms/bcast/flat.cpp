// The root sends to everybody. On a node it writes the data once, and all read it while it is still being written.
// Cost: a + nb on a node; (P - 1)(a + nb) by message.
#include "algorithms/algorithms.h"

namespace simx {

SIMX_SHORT_PATH Task bcast_flat(const Team& team, const Call& call) {
    const Data& data = call.out.whole();
    return team.rank() == call.root ? team.feed(team.everyone(), data) : team.receive(call.root, data);
}

} // namespace simx
