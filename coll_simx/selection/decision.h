// The choice for a user's call, which may be forced, and how it came about.
#pragma once

#include "selection/rules.h"

namespace simx {

struct Decision {
    Choice choice;
    bool forced = false;
    const char* obstacle = nullptr; // to the forced algorithm
};

Decision decide(const Rules& rules, const simx_forced& forced, const Team& team, const Call& call);

} // namespace simx
