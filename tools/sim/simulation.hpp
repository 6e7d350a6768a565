// Running cells under SimGrid.
#pragma once

#include <span>

#include "sim/options.hpp"
#include "sim/platform.hpp"

namespace simx::sim {

struct Timing {
    enum class Status { timed, inapplicable, wrong, crashed, left } status = Status::timed;
    double seconds = 0;
};

// Throws std::runtime_error if the platform or the settings cannot be used.
void check_platform(const Options& options, const Platform& platform);

// A timing for each cell. A failure of simx throws std::runtime_error.
std::vector<Timing> simulate_simx(const Options& options, const Platform& platform, std::span<const Cell> cells);
std::vector<Timing> simulate_selector(const Options& options, const Platform& platform, std::span<const Cell> cells,
                                      const std::string& selector);

// Such as "bcast of 8 B".
std::string name_of(const Cell& cell);

} // namespace simx::sim
