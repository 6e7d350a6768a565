// The simulated machine.
#pragma once

#include <cstdio>
#include <string>

#include "sim/file.hpp"

namespace simx::sim {

// A platform file: the user's, or a built-in one with at least `nodes` hosts.
class Platform {
  public:
    Platform(const std::string& name, int nodes);
    const std::string& path() const { return path_; }

  private:
    File generated_;
    std::string path_;
};

} // namespace simx::sim
