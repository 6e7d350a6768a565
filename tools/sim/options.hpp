// The command line.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/node/seating.hpp"
#include "simx/core.h"

namespace simx::sim {

// One line of the table.
struct Cell {
    simx_collective collective;
    size_t bytes;
    simx_forced forced;
};

struct Options {
    bool help = false, version = false, check = true;
    int ranks = 0, ranks_per_node = 0;
    std::optional<NodeModel> node;
    std::optional<Unit> map_by, bind_to;
    std::optional<int> warm_ups;
    std::string platform = "fat-tree", rules_file, trace_prefix;
    std::vector<std::string> selectors{"ompi", "mpich", "mvapich2", "impi"}, simgrid_settings;
    std::vector<simx_collective> collectives;
    std::vector<size_t> sizes, segment_sizes, radices;
    std::vector<std::string> algorithms{"auto"};

    int nodes() const { return (ranks - 1) / ranks_per_node + 1; }
    // Every combination of what was asked for. Cells that differ only in what is forced are neighbours.
    std::vector<Cell> cells() const;
};

// This and `cells` throw std::runtime_error with a message for the user.
Options parse_options(int argc, char** argv);
std::string help_text();

} // namespace simx::sim
