// The MPI job: it times what the options select, and rank 0 prints each result as it comes.
#pragma once

#include "options.hpp"

namespace simx::bench {

// Starts and ends MPI. A fault in the options is thrown on rank 0 alone, so that it is reported once.
void run_benchmarks(const Options& options);

} // namespace simx::bench
