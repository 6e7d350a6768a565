// Small pieces of the messages that users read.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace simx {

inline void append_listed(std::string& list, std::string_view item) {
    list.append(list.empty() ? "" : ", ").append(item);
}

// In the largest unit that gives a whole number, such as 1000 or 64KiB.
std::string size_text(uint64_t size);
// `count` / `unit`, rounded to so many places. Neither the locale nor the floating-point state has a part in it.
std::string decimal_text(uint64_t count, uint64_t unit, int places);
// Sorted ranks, as in "rank 3" or "ranks 0, 2-7".
std::string ranks_text(std::span<const int> ranks);

} // namespace simx
