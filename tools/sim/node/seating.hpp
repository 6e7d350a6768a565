// Which core each rank of a node runs on, and how much of that its binding tells it.
#pragma once

#include "sim/node/hardware.hpp"

namespace simx::sim {

// As mpirun's --map-by and --bind-to, where `none` is the whole node.
enum class Unit { core, cache, numa, package, none };

struct Seat {
    int core;
    simx_domains known;
};

// All nodes are alike, except that the last may leave seats empty.
struct NodeModel {
    Hardware hardware;
    std::vector<Seat> seats = {};
};

// Deals the ranks out to the units of `map_by` in turn. One that is bound to more than a core runs on any of its unit's
// cores, and stays there.
std::vector<Seat> seat_ranks(const Hardware& hardware, int ranks, Unit map_by, Unit bind_to);

} // namespace simx::sim
