// Any collective on one rank: the own block, if there is one, goes from the input to the output.
#include "algorithms/algorithms.h"

namespace simx {

Task alone(const Team& team, const Call& call) {
    return call.collective == simx_exscan ? Task() : team.copy(call.out[0], call.in[0]);
}

} // namespace simx
