// Whole files. A descriptor that is opened here is never one of the program's standard three, not even for a moment.
#pragma once

#include <optional>
#include <string>

namespace simx {

// A descriptor above 2 that is closed on exec, or -1 with errno set.
int open_descriptor(const char* path, int flags, unsigned mode = 0);

// Up to `most` bytes. Both set errno when they fail.
std::optional<std::string> read_file(const char* path, size_t most);
bool write_file(const char* path, std::string_view text);

} // namespace simx
