// What a call has done, in numbers that need no calibration.
#pragma once

#include <cstdint>

#include "sim/node/hardware.hpp"

namespace simx::sim {

// The work that a point of a call has had to wait for, on whichever ranks.
struct Path {
    uint64_t transfers = 0, instructions = 0;
};

// When something was written or sent, and by what path.
struct Stamp {
    double time = 0;
    Path path;
};

// The bytes of the busiest of some ranks or links, over their mean.
struct Imbalance {
    void add(double bytes) {
        most = bytes > most ? bytes : most;
        sum += bytes;
        ++count;
    }
    double ratio() const { return sum > 0 ? most * count / sum : 1; }

    double most = 0, sum = 0;
    int count = 0;
};

struct Counts {
    Path critical_path;
    Imbalance ranks; // by what each copies and reduces
    Imbalance links; // of the kind that is busy for longest
    LinkKind link_kind = cache_link;
};

} // namespace simx::sim
