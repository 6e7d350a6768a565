// From a cell to a verified time. This folder knows nothing of options or output.
#pragma once

#include <optional>

#include "cell.hpp"
#include "controls.hpp"

namespace simx::bench {

// The seconds per call of a legal cell, from about `budget` seconds of calls. All ranks call these together and get
// the same answer. A wrong result ends the job.
double measure(const Cell& cell, double budget);

// The same under the cell's choice, or nothing if simx had to fall back from it.
std::optional<double> measure_forced(const Cell& cell, double budget, const Controls& controls);

} // namespace simx::bench
