// What must hold for any input. Both the seeded test and libFuzzer check it.
#pragma once

#include <string>

#include "selection/rules_parser.h"

namespace rules_test {

// A line for each rule, with every field spelled out.
std::string spelled_out(const std::vector<simx::Rule>& rules);

// Returns whether the text is accepted. Aborts unless it gives sound rules or a one-line error with a line number.
bool parses_soundly(std::string_view text);

} // namespace rules_test
