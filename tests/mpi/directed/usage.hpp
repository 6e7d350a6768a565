// What this process holds, according to /proc.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace mpi_test {

constexpr long mebibyte = 1 << 20;

long resident_bytes();
long mapped_bytes();

// Sets RLIMIT_AS so that this much more can be mapped.
void leave_address_space(long bytes);

// What each descriptor leads to.
std::map<int, std::string> open_descriptors();

struct Mapping {
    std::string range; // its name in /proc/self/map_files
    long bytes = 0;
    bool is_shared = false; // and writable
    bool is_dumped = true;
    long inode = 0; // the identifier of a System V segment
    std::string path;
};

std::vector<Mapping> mappings();

// Whether this is the name of simx's memory, as long as Open MPI itself uses no System V segments.
bool is_pool(const std::string& path);

// The mappings of this process's pool and its peers'. The test fails if there are none.
std::vector<Mapping> pools();

// All threads but the main one.
struct OtherThreads {
    int count = 0;
    int awake = 0;
    long switches = 0; // voluntary ones
};

OtherThreads other_threads();

// How far resident memory has risen, at its highest, since construction.
class PeakGrowth {
  public:
    PeakGrowth();
    long bytes() const;

  private:
    long start_;
};

} // namespace mpi_test
