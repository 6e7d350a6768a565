// What this process holds, according to /proc.
#pragma once

#include <string>
#include <vector>

namespace mpi_test {

constexpr long mebibyte = 1 << 20;

long resident_bytes();
long mapped_bytes();
long open_descriptors();

// The lines of /proc/self/maps.
std::vector<std::string> mappings();

// How far resident memory has risen, at its highest, since construction.
class PeakGrowth {
  public:
    PeakGrowth();
    long bytes() const;

  private:
    long start_;
};

} // namespace mpi_test
