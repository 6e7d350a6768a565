// Finds a process in hwloc's picture of its node.
#pragma once

#include <hwloc.h>

#include "simx/host.h"

namespace simx {

// The domains that hold all of `processors`.
simx_domains domains_of(hwloc_topology_t topology, hwloc_const_cpuset_t processors);
// Those of the calling process. It reads the machine's topology, which takes milliseconds.
simx_domains own_domains();

} // namespace simx
