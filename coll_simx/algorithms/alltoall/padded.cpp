// Short blocks travel in slots of S bytes through a regular alltoall, and long ones straight to their rank.
// Cost: an alltoall of S, and a + mb for each long block.
#include "algorithms/parts/padded.h"

namespace simx {

Task alltoallv_padded(const Team& team, const Call& call) {
    const PaddedBlocks padded(team, call, team.size());
    for (int to = 0; to < team.size(); ++to) padded.load(to, call.in[to]);
    co_await collective::alltoall_in_place(team, padded.slots());
    for (int from = 0; from < team.size(); ++from) padded.store(from, call.out[from]);
    Call unsegmented = call;
    unsegmented.segment = 0;
    co_await alltoall_apart(team, unsegmented, &padded);
}

} // namespace simx
