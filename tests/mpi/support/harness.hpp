// Start-up and failure reports for the programs that run under mpirun.
#pragma once

#include <mpi.h>

#include <string>

namespace mpi_test {

// Starts MPI so that an MPI error, a crash or a hang prints the last announcement.
void start_mpi(int thread_level = MPI_THREAD_SINGLE);

// Says what the program is about to do, and restarts the watchdog. For the main thread only.
void announce(const std::string& activity);

// Adds a detail to the announcement, in place of the last one that this thread gave, and restarts the watchdog.
void mention(const std::string& detail);

[[noreturn, gnu::format(printf, 1, 2)]] void fail(const char* format, ...);

#define EXPECT(condition, ...) ((condition) ? void() : ::mpi_test::fail(__VA_ARGS__))

[[gnu::format(printf, 1, 2)]] std::string text(const char* format, ...);

int rank_in(MPI_Comm comm);
int size_of(MPI_Comm comm);

} // namespace mpi_test
