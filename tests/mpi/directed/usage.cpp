#include "usage.hpp"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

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
    malloc_trim(0);
    return status_bytes("VmSize:");
}

void leave_address_space(long bytes) {
    rlimit limit{};
    getrlimit(RLIMIT_AS, &limit);
    limit.rlim_cur = mapped_bytes() + bytes;
    EXPECT(setrlimit(RLIMIT_AS, &limit) == 0, "cannot limit the address space");
}

std::map<int, std::string> open_descriptors() {
    const auto folder = std::filesystem::canonical("/proc/self/fd");
    std::map<int, std::string> targets;
    for (const std::filesystem::path& link : std::filesystem::directory_iterator(folder))
        if (const auto target = read_symlink(link); target != folder) targets[std::stoi(link.filename())] = target;
    return targets;
}

std::vector<Mapping> mappings() {
    std::vector<Mapping> found;
    for (const std::string& line : lines_of("/proc/self/smaps")) {
        std::istringstream words(line);
        std::string first, permissions, ignored;
        words >> first;
        if (first == "VmFlags:") found.back().is_dumped = line.find(" dd") == std::string::npos;
        if (first == "Size:") found.back().bytes = std::stol(line.substr(first.size())) * 1024;
        if (first.ends_with(':')) continue;
        Mapping& mapping = found.emplace_back();
        words >> permissions >> ignored >> ignored >> mapping.inode >> std::ws;
        std::getline(words, mapping.path);
        mapping.range = first;
        mapping.is_shared = permissions == "rw-s";
    }
    return found;
}

bool is_pool(const std::string& path) {
    return path.starts_with("/SYSV") || path.starts_with("/dev/shm/simx-");
}

std::vector<Mapping> pools() {
    std::vector<Mapping> found = mappings();
    std::erase_if(found, [](const Mapping& mapping) { return !is_pool(mapping.path); });
    EXPECT(!found.empty(), "no pool is mapped");
    return found;
}

OtherThreads other_threads() {
    OtherThreads threads;
    for (const std::filesystem::path& task : std::filesystem::directory_iterator("/proc/self/task")) {
        if (std::stoi(task.filename()) == getpid()) continue;
        ++threads.count;
        std::ifstream status(task / "status"); // empty if the thread has just ended
        for (std::string field, value; std::getline(status, field, '\t') && std::getline(status, value);) {
            if (field == "State:" && !value.starts_with('S')) ++threads.awake;
            if (field == "voluntary_ctxt_switches:") threads.switches += std::stol(value);
        }
    }
    return threads;
}

PeakGrowth::PeakGrowth() : start_(resident_bytes()) {
    std::ofstream reset("/proc/self/clear_refs");
    EXPECT(reset << 5 << std::flush, "cannot reset the peak of resident memory");
}

long PeakGrowth::bytes() const {
    return status_bytes("VmHWM:") - start_;
}

} // namespace mpi_test
