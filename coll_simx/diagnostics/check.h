// Compares a call across the ranks before it runs.
#pragma once

#include <string>

#include "algorithms/algorithms.h"

namespace simx {

// If the ranks differ, the first tells the user how, and all note an error and clear `consistent`.
Task compare_calls(const Team& team, const Call& call, std::string call_name, bool& consistent);

} // namespace simx
