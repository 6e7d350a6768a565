// Running cells under SimGrid.
#pragma once

#include <span>

#include "sim/options.hpp"
#include "sim/platform.hpp"
#include "sim/progress.hpp"
#include "sim/timing.hpp"

namespace simx::sim {

class Simulator {
  public:
    // Throws std::runtime_error if the platform or the settings cannot be used.
    explicit Simulator(const Options& options);

    // The most that the first node can send to the second, in GB/s.
    double network_rate() const { return network_rate_; }

    // A timing for each cell. The first two throw std::runtime_error if a call fails.
    std::vector<Timing> time_simx(std::span<const Cell> cells);
    std::vector<Timing> time_flag_tree(std::span<const Cell> cells);
    std::vector<Timing> time_selector(std::span<const Cell> cells, const std::string& selector);

  private:
    std::vector<Timing> time_all(std::span<const Cell> cells, const std::string& contender);
    std::string resume(std::span<const Cell> cells, const std::string& contender, std::vector<Timing>& timings);

    const Options& options_;
    Platform platform_;
    Progress progress_;
    double network_rate_ = 0;
};

// Such as "bcast of 8 B".
std::string name_of(const Cell& cell);

} // namespace simx::sim
