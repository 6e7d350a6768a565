// Counts arrivals without an MPI call, so a rank that waits here completes nothing for its peers.
#pragma once

#include <atomic>
#include <functional>

#include "../support/harness.hpp"

namespace mpi_test {

// Making one is collective over MPI_COMM_WORLD. It lives in a file, so that it spans test hosts too.
class SharedCounter {
  public:
    SharedCounter();
    SharedCounter(const SharedCounter&) = delete;
    SharedCounter& operator=(const SharedCounter&) = delete;
    ~SharedCounter();

    void arrive() { ++std::atomic_ref(*arrivals_); }
    int arrivals() const { return std::atomic_ref(*arrivals_); }
    void wait_for_all(const std::function<void()>& meanwhile = [] {});

  private:
    int* arrivals_ = nullptr;
    int ranks_ = size_of(MPI_COMM_WORLD);
    int passed_ = 0;
};

} // namespace mpi_test
