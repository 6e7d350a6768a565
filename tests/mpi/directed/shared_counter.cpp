#include "shared_counter.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>

namespace mpi_test {

SharedCounter::SharedCounter() {
    const bool creates = rank_in(MPI_COMM_WORLD) == 0;
    char path[1024];
    std::snprintf(path, sizeof path, "%s/counter-XXXXXX", std::filesystem::temp_directory_path().c_str());
    int file = creates ? mkstemp(path) : -1;
    MPI_Bcast(path, sizeof path, MPI_CHAR, 0, MPI_COMM_WORLD);
    if (!creates) file = open(path, O_RDWR);
    EXPECT(file >= 0 && ftruncate(file, sizeof(int)) == 0, "cannot open %s", path);
    arrivals_ = static_cast<int*>(mmap(nullptr, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
    EXPECT(arrivals_ != MAP_FAILED, "cannot map %s", path);
    close(file);
    MPI_Barrier(MPI_COMM_WORLD);
    if (creates) unlink(path);
}

SharedCounter::~SharedCounter() {
    munmap(arrivals_, sizeof(int));
}

void SharedCounter::wait_for_all(const std::function<void()>& meanwhile) {
    arrive();
    for (passed_ += ranks_; arrivals() < passed_; sched_yield()) meanwhile();
}

} // namespace mpi_test
