#include "world.hpp"

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <stdexcept>

namespace simx::bench {

int rank_in(MPI_Comm comm) {
    int rank = 0;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

int size_of(MPI_Comm comm) {
    int size = 0;
    MPI_Comm_size(comm, &size);
    return size;
}

// A dissemination pattern: it counts some ranks twice, which a maximum forgives.
double world_maximum(double value) {
    const int rank = rank_in(MPI_COMM_WORLD);
    const int ranks = size_of(MPI_COMM_WORLD);
    for (int distance = 1; distance < ranks; distance *= 2) {
        double theirs = 0;
        MPI_Sendrecv(&value, 1, MPI_DOUBLE, (rank + distance) % ranks, 0, &theirs, 1, MPI_DOUBLE,
                     (rank + ranks - distance) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        value = std::max(value, theirs);
    }
    return value;
}

void align_ranks() {
    world_maximum(0);
}

void print_once(const std::string& line) {
    if (rank_in(MPI_COMM_WORLD) == 0) std::cout << line << '\n' << std::flush;
}

void run_and_finalize(const std::function<void()>& work) {
    std::exception_ptr fault;
    try {
        work();
    } catch (const std::runtime_error&) {
        if (rank_in(MPI_COMM_WORLD) == 0) fault = std::current_exception();
    }
    MPI_Finalize();
    if (fault) std::rethrow_exception(fault);
}

void abort_job(const std::string& message) {
    std::cerr << "rank " + std::to_string(rank_in(MPI_COMM_WORLD)) + ": " + message + "\n";
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    std::abort();
}

} // namespace simx::bench
