// From the options to the list of what to time.
#pragma once

#include <cstddef>
#include <variant>
#include <vector>

#include "measure/cell.hpp"
#include "measure/controls.hpp"
#include "options.hpp"
#include "results.hpp"

namespace simx::bench {

struct Probe {
    enum Kind { init, pingpong, cache_line, memcpy };
    Kind kind;
    size_t bytes;
};

struct Job {
    CellName name;
    std::string algorithm;
    std::variant<Cell, Probe> work;
};

// Each legal combination once. `controls` is null unless the options force something. Throws if there is none.
std::vector<Job> plan_jobs(const Options& options, const Controls* controls);

} // namespace simx::bench
