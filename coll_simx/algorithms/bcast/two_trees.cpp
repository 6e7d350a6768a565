// Half of the data goes down each of two binary trees, in segments of S bytes. A rank forwards in only one of them, so
// it sends no more than it receives. Cost: nb + log_2 P (a + 2Sb).
#include "algorithms/parts/trees.h"

namespace simx {

Task bcast_two_trees(const Team& team, const Call& call) {
    const int trees = team.size() > 2 ? 2 : 1;
    const Blocks halves = Blocks::split(call.out.whole(), trees, 1);
    Tasks running;
    for (int i = 0; i < trees; ++i)
        running.add(broadcast_down(team, Tree::twin(team.size(), team.rank(), call.root, i == 1, team.arena()),
                                   halves[i], call.segment));
    co_await running;
}

} // namespace simx
