// Several runs side by side.
#pragma once

#include <ostream>

#include "results.hpp"

namespace simx::bench {

// Prints the cells with the first series' speed-ups, then a summary. Throws if there is nothing to compare.
void print_comparison(std::ostream& out, const Grid& grid);

} // namespace simx::bench
