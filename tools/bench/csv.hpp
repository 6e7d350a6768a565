// Rows as CSV.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "results.hpp"

namespace simx::bench {

constexpr std::string_view csv_header = "label,collective,variant,algorithm,ranks,bytes,microseconds,note";

std::string csv_line(const Row& row);

// The header may recur, as it does when runs are appended to one file. Throws with the file and line of a fault.
std::vector<Row> read_csv(const std::vector<std::string>& paths);

} // namespace simx::bench
