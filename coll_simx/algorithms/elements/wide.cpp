// Keeps the staging of wide elements from one segment to the next, so that its pages fault only once.
#include "algorithms/algorithms.h"

namespace simx {

Task with_workspace(const Team& team, Call call, Algorithm* algorithm) {
    Workspace workspace(team.arena());
    call.reduction.use(workspace);
    co_await algorithm(team, call);
}

} // namespace simx
