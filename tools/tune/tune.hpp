// Tunes simx on the ranks of this job.
#pragma once

#include <string>
#include <vector>

namespace simx::tune {

struct Request {
    std::string output;
    double budget = 100; // seconds
    std::vector<std::string> collectives;
};

// Those that have a choice of algorithms.
std::vector<std::string> tunable_collectives();

// Needs MPI. All ranks call it, and all throw if it cannot be done.
void tune(const Request& request);

} // namespace simx::tune
