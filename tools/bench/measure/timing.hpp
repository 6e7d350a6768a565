// How repeated calls become one figure.
#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace simx::bench {

// Something to time. Only run() is on the clock.
class Subject {
  public:
    virtual ~Subject() = default;
    virtual void prepare() {}
    virtual void run() = 0;
    virtual void check() {}
};

struct Schedule {
    double seconds;       // the time to spend, all told
    int cycle = 1;        // a batch is a multiple of this many calls
    bool aligned = false; // whether the ranks meet between prepare() and run()
};

// The median over batches of the slowest rank's mean seconds per call. All ranks call it and get the same value.
double time_per_call(Subject& subject, const Schedule& schedule);

inline double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// The same clock under every MPI library, which MPI_Wtime is not.
class Stopwatch {
  public:
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

  private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

} // namespace simx::bench
