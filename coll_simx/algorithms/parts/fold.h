// Combining the data of several ranks in a fixed order.
#pragma once

#include "algorithms/algorithms.h"

namespace simx {

// Leaves in `out` the data of `sources`, combined from left to right. The own rank among them stands for `own`; the
// others each send one message, and up to three receives are posted at once, in order. `out` is written only once
// `sends` have finished, so it may be what they send.
Task fold(const Team& team, Ranks sources, Data own, Data out, const Reduction& reduction, Tasks& sends);

} // namespace simx
