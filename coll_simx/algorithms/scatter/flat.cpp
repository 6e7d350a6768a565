// The root sends to everybody. No byte is moved twice, and only the root needs to know the sizes.
// Cost: (P - 1)(a + mb).
#include "algorithms/parts/padded.h"

namespace simx {

Task scatter_longer_than(const Team& team, const Call& call, size_t skipped) {
    if (team.rank() != call.root) {
        if (call.out.whole().size() > skipped) co_await team.receive(call.root, call.out.whole());
        co_return;
    }
    Tasks transfers;
    for (int step = 1; step < team.size(); ++step) {
        const int to = team.ring().ahead(step);
        if (const Data block = call.in[to]; block.size() > skipped) transfers.add(team.send(to, block));
        co_await transfers.at_most(widest_window);
    }
    transfers.add(team.copy(call.out.whole(), call.in[call.root]));
    co_await transfers;
}

Task scatter_flat(const Team& team, const Call& call) {
    return team.rank() == call.root ? scatter_longer_than(team, call, 0) : team.receive(call.root, call.out.whole());
}

} // namespace simx
