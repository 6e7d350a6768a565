// The output: a line for each cell, and the speed-ups over all of them.
#pragma once

#include <ostream>

#include "sim/simulation.hpp"

namespace simx::sim {

struct Row {
    Cell cell;
    Timing simx;
    std::vector<Timing> selectors = {}; // in the order of the options
    double flag_tree = 0, bound = 0;    // in seconds; zero where that reference does not apply
};

void print_heading(std::ostream& out, const Options& options);
void print_table(std::ostream& out, const Options& options, const std::vector<Row>& rows);

} // namespace simx::sim
