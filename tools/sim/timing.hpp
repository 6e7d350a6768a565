// What a simulation finds out about a cell.
#pragma once

#include "sim/node/counts.hpp"

namespace simx::sim {

struct Timing {
    enum class Status { timed, inapplicable, wrong, crashed, left } status = Status::timed;
    double seconds = 0;
    Counts counts = {}; // on modelled nodes
};

} // namespace simx::sim
