// What SimGrid's own MPI pays within a modelled node. It cannot tell where a message's ranks sit, so every message
// costs what the cheapest would: one copy between cores that share a cache, with nobody else at work.
#pragma once

#include <simgrid/forward.h>
#include <smpi/smpi.h>

#include <span>

#include "sim/node/hardware.hpp"

namespace simx::sim {

// Once the platform is loaded.
void model_loopback(const Speeds& speeds, std::span<simgrid::s4u::Host* const> hosts);
// A sum of doubles that takes as long as simx's does in a core's own cache.
MPI_Op make_timed_sum(const Speeds& speeds);

} // namespace simx::sim
