// simx's MPI_T counters, which show how the data travelled.
#pragma once

#include <mpi.h>

#include <functional>
#include <string>

namespace mpi_test {

// How far one of the counters has risen since its start.
class Counter {
  public:
    explicit Counter(const char* name);
    Counter(const Counter&) = delete;
    Counter& operator=(const Counter&) = delete;
    ~Counter();

    void restart() { start_ = read(); }
    unsigned long long rise() const { return read() - start_; }

  private:
    unsigned long long read() const;

    MPI_T_pvar_session session_{};
    MPI_T_pvar_handle handle_{};
    unsigned long long start_ = 0;
};

enum class Transport { shared_memory, messages };

// Opening a counter is slow, so one of these serves a whole test.
class TransportCheck {
  public:
    explicit TransportCheck(Transport expected) : expected_(expected) {}

    // Expects that the body sends something, and all of it by that transport. Collective over MPI_COMM_WORLD.
    void run(const std::string& what, const std::function<void()>& body);

  private:
    Transport expected_;
    Counter messages_{"coll_simx_messages"};
    Counter shared_{"coll_simx_shared_messages"};
};

} // namespace mpi_test
