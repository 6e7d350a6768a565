// The reference for long calls: the time that the fewest possible bytes need on the busiest link or core.
#pragma once

#include "sim/node/seating.hpp"
#include "simx/call.h"

namespace simx::sim {

// In seconds, for an allreduce, bcast, allgather or alltoall whose result is at least 256 KiB on each of several ranks.
// Otherwise zero. `network_rate` is what a node can send, in GB/s.
double bandwidth_bound(const NodeModel& model, int ranks, double network_rate, simx_collective collective,
                       size_t bytes);

} // namespace simx::sim
