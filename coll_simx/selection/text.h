// Small pieces of the messages that users read.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>

namespace simx {

struct FileCloser {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

inline void append_listed(std::string& list, std::string_view item) {
    list.append(list.empty() ? "" : ", ").append(item);
}

// In the largest unit that gives a whole number, such as 1000 or 64KiB.
std::string size_text(uint64_t size);
// Sorted ranks, as in "rank 3" or "ranks 0, 2-7".
std::string ranks_text(std::span<const int> ranks);

} // namespace simx
