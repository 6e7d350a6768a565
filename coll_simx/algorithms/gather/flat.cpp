// Everybody sends to the root. No byte is moved twice, and only the root needs to know the sizes.
// Cost: (P - 1)(a + mb).
#include "algorithms/parts/padded.h"
#include "algorithms/parts/window.h"

namespace simx {

SIMX_SHORT_PATH Task gather_apart(const Team& team, const Call& call, const PaddedBlocks* padded) {
    const Data& own = call.in.whole();
    if (team.rank() != call.root) return PaddedBlocks::sends_apart(padded, own) ? team.send(call.root, own) : Task();
    return in_window(team, team.size(), widest_window, [&, padded](int step) {
        const int from = team.ring().ahead(step);
        const Data block = call.out[from];
        if (from == call.root) return team.copy(block, own);
        return PaddedBlocks::comes_apart(padded, from) ? team.receive(from, block) : Task();
    });
}

Task gather_flat(const Team& team, const Call& call) {
    return gather_apart(team, call, nullptr);
}

} // namespace simx
