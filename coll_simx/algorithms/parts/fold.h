// Combining the data of several ranks in a fixed order.
#pragma once

#include "algorithms/algorithms.h"

namespace simx {

// Leaves in `out` the data of `sources`, combined from left to right. The own rank among them stands for `own`; the
// others each send one message, and up to three receives are posted at once, in order. It takes over `sends` and
// writes `out` only once they have finished, so `out` may be what they send.
Task fold(const Team& team, const Ranks& sources, const Data& own, const Data& out, const Reduction& reduction,
          Tasks& sends);

} // namespace simx
