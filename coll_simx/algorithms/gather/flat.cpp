// Everybody sends to the root. No byte is moved twice, and only the root needs to know the sizes.
// Cost: (P - 1)(a + mb).
#include "algorithms/parts/padded.h"

namespace simx {

Task gather_longer_than(const Team& team, const Call& call, size_t skipped) {
    if (team.rank() != call.root) {
        if (call.in.whole().size() > skipped) co_await team.send(call.root, call.in.whole());
        co_return;
    }
    Tasks transfers;
    transfers.add(team.copy(call.out[call.root], call.in.whole()));
    for (int step = 1; step < team.size(); ++step) {
        const int from = team.ring().ahead(step);
        if (const Data block = call.out[from]; block.size() > skipped) transfers.add(team.receive(from, block));
        co_await transfers.at_most(widest_window);
    }
    co_await transfers;
}

Task gather_flat(const Team& team, const Call& call) {
    return team.rank() == call.root ? gather_longer_than(team, call, 0) : team.send(call.root, call.in.whole());
}

} // namespace simx
