// SimGrid runs one simulation per process and aborts on errors, so each simulation gets a child process.
#pragma once

#include <functional>
#include <string>

#include "sim/file.hpp"

namespace simx::sim {

File temporary_file();

struct Ending {
    bool clean;
    std::string results;    // what the work had written to its file by then
    std::string complaints; // the start of its other output, and how it ended
};

// Calls `meanwhile` once a second, with the size of the results so far.
Ending run_in_child(
    const std::function<void(std::FILE* results)>& work, const std::function<void(size_t)>& meanwhile = [](size_t) {});

} // namespace simx::sim
