// Everybody sends to the root. No byte is moved twice, and only the root needs to know the sizes.
// Cost: (P - 1)(a + mb).
#include "algorithms/parts/padded.h"
#include "algorithms/parts/window.h"

namespace simx {

SIMX_SHORT_PATH Task gather_longer_than(const Team& team, const Call& call, size_t skipped) {
    const Data& own = call.in.whole();
    if (team.rank() != call.root) return own.size() > skipped ? team.send(call.root, own) : Task();
    return in_window(team, team.size(), widest_window, [&, skipped](int step) {
        const int from = team.ring().ahead(step);
        const Data block = call.out[from];
        if (from == call.root) return team.copy(block, own);
        return block.size() > skipped ? team.receive(from, block) : Task();
    });
}

Task gather_flat(const Team& team, const Call& call) {
    return gather_longer_than(team, call, 0);
}

} // namespace simx
