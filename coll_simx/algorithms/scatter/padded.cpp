// Short blocks travel in slots of S bytes through a regular scatter, and long ones straight from the root.
// Cost: a scatter of S, and a + mb for each long block.
#include "algorithms/parts/padded.h"

namespace simx {

Task scatterv_padded(const Team& team, const Call& call) {
    const bool is_root = team.rank() == call.root;
    const PaddedBlocks padded(team, call, is_root ? team.size() : 1);
    for (int to = 0; is_root && to < team.size(); ++to) padded.load(to, call.in[to]);
    co_await collective::scatter(team, padded.slots(), padded.slot(is_root ? call.root : 0), call.root);
    if (!is_root) padded.store(0, call.out.whole());
    co_await scatter_apart(team, call, &padded);
}

} // namespace simx
