// Bookkeeping among all ranks. It uses point-to-point calls only, so that it neither trusts nor disturbs the
// collectives under test.
#pragma once

#include <mpi.h>

#include <functional>
#include <string>

namespace simx::bench {

int rank_in(MPI_Comm comm);
int size_of(MPI_Comm comm);

// The largest of all ranks' values.
double world_maximum(double value);

// Returns once every rank has called it.
void align_ranks();

// Prints a line on the first rank.
void print_once(const std::string& line);

// Runs `work`, which throws on all ranks or on none, and finalizes MPI. Only the first rank then throws again.
void run_and_finalize(const std::function<void()>& work);

// For a fault that only this rank may have seen.
[[noreturn]] void abort_job(const std::string& message);

} // namespace simx::bench
