// Short blocks travel in slots of S bytes through a regular gather, and long ones straight to the root.
// Cost: a gather of S, and a + mb for each long block.
#include "algorithms/parts/padded.h"

namespace simx {

Task gatherv_padded(const Team& team, const Call& call) {
    const bool is_root = team.rank() == call.root;
    const PaddedBlocks padded(team, call, is_root ? team.size() : 1);
    if (!is_root) padded.load(0, call.in.whole());
    co_await collective::gather(team, padded.slot(is_root ? call.root : 0), padded.slots(), call.root);
    for (int from = 0; is_root && from < team.size(); ++from)
        if (from != call.root) padded.store(from, call.out[from]);
    co_await gather_apart(team, call, &padded);
}

} // namespace simx
