#include "sim/progress.hpp"

#include <unistd.h>

#include <iostream>

namespace simx::sim {
namespace {

using namespace std::chrono_literals;

constexpr const char* erase_line = "\r\033[K";

} // namespace

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) != 0), next_(start_ + 2s) {}

Progress::~Progress() {
    if (on_terminal_ && shown_) std::cerr << erase_line;
}

void Progress::show(const std::string& activity) {
    const Clock::time_point now = Clock::now();
    if (now < next_) return;
    if (!on_terminal_) next_ = now + 30s;
    shown_ = true;
    std::cerr << (on_terminal_ ? erase_line : "") << "After " << (now - start_) / 1s << " s: " << activity
              << (on_terminal_ ? "" : "\n");
}

} // namespace simx::sim
