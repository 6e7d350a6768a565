// Tells on standard error what a long simulation is doing: in one line that changes on a terminal, and otherwise in a
// new line now and then.
#pragma once

#include <chrono>
#include <string>

namespace simx::sim {

class Progress {
  public:
    Progress();
    Progress(const Progress&) = delete;
    ~Progress();

    void show(const std::string& activity);

  private:
    using Clock = std::chrono::steady_clock;

    bool on_terminal_, shown_ = false;
    Clock::time_point start_ = Clock::now(), next_;
};

} // namespace simx::sim
