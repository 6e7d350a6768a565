// The rules file that simx-tune leaves behind.
#pragma once

#include <string>
#include <string_view>

#include "search.hpp"

namespace simx::tune {

struct Allocation {
    size_t ranks, nodes;

    // Such as "8 ranks on 1 node".
    std::string description() const;
};

std::string file_head(const Allocation& allocation);
// A comment on a collective, and its rules.
std::string file_section(std::string_view collective, const Findings& findings, const Allocation& allocation);
// Such as "2 rules" or "no rule; time ran out".
std::string summary(const Findings& findings);

// Both throw with the cause. A job that starts meanwhile reads either the old file or the whole new one.
void check_writable(const std::string& path);
void replace_file(const std::string& path, const std::string& text);

} // namespace simx::tune
