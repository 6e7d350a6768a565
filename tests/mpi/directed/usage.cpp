#include "usage.hpp"

#include <malloc.h>

#include <filesystem>
#include <fstream>

#include "../support/harness.hpp"

namespace mpi_test {
namespace {

std::vector<std::string> lines_of(const char* path) {
    std::vector<std::string> lines;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) lines.push_back(line);
    EXPECT(!lines.empty(), "cannot read %s", path);
    return lines;
}

long status_bytes(const std::string& field) {
    for (const std::string& line : lines_of("/proc/self/status"))
        if (line.starts_with(field)) return std::stol(line.substr(field.size())) * 1024;
    fail("/proc/self/status has no %s", field.c_str());
}

} // namespace

long resident_bytes() {
    malloc_trim(0); // memory that earlier tests freed would hide growth
    return status_bytes("VmRSS:");
}

long mapped_bytes() {
    return status_bytes("VmSize:");
}

long open_descriptors() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

std::vector<std::string> mappings() {
    return lines_of("/proc/self/maps");
}

PeakGrowth::PeakGrowth() : start_(resident_bytes()) {
    std::ofstream reset("/proc/self/clear_refs");
    EXPECT(reset << 5 << std::flush, "cannot reset the peak of resident memory");
}

long PeakGrowth::bytes() const {
    return status_bytes("VmHWM:") - start_;
}

} // namespace mpi_test
