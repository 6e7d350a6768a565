// The text form of rules, as docs/tuning.md describes it. Both functions throw std::runtime_error with a message for
// the user.
#pragma once

#include "selection/rules.h"

namespace simx {

std::string read_rules_file(const std::string& path);
std::vector<Rule> parse_rules(std::string_view text, const std::string& source);

} // namespace simx
