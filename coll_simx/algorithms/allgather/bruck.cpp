// Bruck's allgather with radix k: each round multiplies the blocks that a rank holds. Cost: log_k P a + (P - 1) mb.
#include "algorithms/parts/circulant.h"
#include "algorithms/parts/hierarchy.h"

namespace simx {

Task allgather_bruck(const Team& team, const Call& call) {
    if (call.out.consecutive()) {
        co_await team.copy(call.out[team.rank()], call.in.whole());
        co_await circulant_allgather(team, call.out, call.radix);
        co_return;
    }
    const GroupedBlocks staged(team, Groups(team.size(), 1), call.out, GroupedBlocks::Storage::scratch);
    co_await team.copy(staged.by_group()[team.rank()], call.in.whole());
    co_await circulant_allgather(team, staged.by_group(), call.radix);
    staged.store_for_caller();
}

} // namespace simx
