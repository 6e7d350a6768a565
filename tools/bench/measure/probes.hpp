// What collectives are held against: a message, a cache line and a copy.
// All ranks call these together and get the same number of seconds.
#pragma once

#include <cstddef>
#include <optional>

namespace simx::bench {

// Half the round trip of a message between ranks 0 and 1, if there are two.
std::optional<double> measure_pingpong(size_t bytes, double budget);

// The round trip of one cache line between two ranks of a node, if any node has two.
std::optional<double> measure_cache_line(double budget);

// A memcpy within private memory, on all ranks at once.
double measure_memcpy(size_t bytes, double budget);

} // namespace simx::bench
