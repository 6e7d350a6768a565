// A gather at the first rank and a bcast, which take the fewest messages in all. Cost: a gather of m, a bcast of Pm.
#include "algorithms/algorithms.h"

namespace simx {

Task allgather_tree(const Team& team, const Call& call) {
    co_await collective::gather(team, call.in.whole(), call.out, 0);
    co_await collective::bcast(team, call.out.whole(), 0);
}

} // namespace simx
