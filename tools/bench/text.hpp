// Lists, sizes and numbers as people write them.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace simx::bench {

std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& words, std::string_view separator);

// The positions in `names` of a comma list's words. "all" stands for the first `in_all` of them. Throws on other words.
std::vector<size_t> pick(const std::string& list, const std::vector<std::string>& names, size_t in_all);

// Nothing unless the whole text is a finite number above zero.
std::optional<double> parse_positive(std::string_view text);
// The same, but it throws.
double parse_seconds(const std::string& text);

// "8,1000,4k:1MiB:4": numbers, and ranges FIRST:LAST[:FACTOR]. Throws if the text is anything else.
std::vector<size_t> parse_sizes(std::string_view text);

// "8 B", "1000 B", "64 KiB".
std::string format_size(size_t bytes);
std::string format_fixed(double value, int decimals);

// Whether the text is UTF-8 without control characters, which a table, a CSV line and XML can all hold.
bool is_printable(std::string_view text);

} // namespace simx::bench
