// Ways to put ranks on nodes, and processes on the domains of a node.
#pragma once

#include <vector>

#include "host/machine.h"

namespace unit {

enum class Spread { one_node, node_each, even, uneven, round_robin, shuffled, count };

// The node of each rank. `per_node` is how many share one, or about that; by default it is random.
std::vector<int> spread(Spread how, int ranks, int per_node = 0);

inline std::vector<int> one_node(int ranks) {
    return spread(Spread::one_node, ranks);
}

// Binds the processes in order. Two caches make a NUMA domain, and two of those a package.
void bind_to_domains(Machine& machine, int per_cache);

} // namespace unit
