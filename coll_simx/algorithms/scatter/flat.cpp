// The root sends to everybody. No byte is moved twice, and only the root needs to know the sizes.
// Cost: (P - 1)(a + mb).
#include "algorithms/parts/padded.h"
#include "algorithms/parts/window.h"

namespace simx {

SIMX_SHORT_PATH Task scatter_apart(const Team& team, const Call& call, const PaddedBlocks* padded) {
    const Data& own = call.out.whole();
    if (team.rank() != call.root) return PaddedBlocks::comes_apart(padded, 0) ? team.receive(call.root, own) : Task();
    return in_window(team, team.size(), widest_window, [&, padded](int step) {
        const int to = team.ring().ahead(step + 1);
        const Data block = call.in[to];
        if (to == call.root) return team.copy(own, block);
        return PaddedBlocks::sends_apart(padded, block) ? team.send(to, block) : Task();
    });
}

Task scatter_flat(const Team& team, const Call& call) {
    return scatter_apart(team, call, nullptr);
}

} // namespace simx
