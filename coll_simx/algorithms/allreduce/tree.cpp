// Up and down a k-nomial tree, which takes the fewest messages in all. Cost: a k-nomial reduce and bcast.
#include "algorithms/algorithms.h"

namespace simx {

Task allreduce_tree(const Team& team, const Call& call) {
    co_await reduce_knomial(team, call);
    co_await bcast_knomial(team, call);
}

} // namespace simx
