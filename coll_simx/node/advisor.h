// Finds the fastest way to move bytes between two cores. It differs between processors and between near and far
// cores, and in a virtual machine it changes while the program runs. No method changes any result.
#pragma once

#include <atomic>
#include <bit>
#include <cstdint>

#include "data/data.h"

namespace simx {

enum class Method : uint8_t {
    cached,       // into a cell and out of it, through the caches
    streamed_in,  // the writer's stores bypass its cache
    streamed_out, // the reader's do
    direct,       // one copy by the kernel, between private memories
    count
};

// What the reader of a channel asks of its writer.
struct alignas(2) Advice {
    Method method;
    bool timed;
};

// Messages of similar length behave alike, since they fit the same caches.
inline constexpr int size_classes = 5;
inline int size_class(size_t message_size) {
    return std::min<int>((std::bit_width(message_size / (8 * KiB)) + 2) / 3, size_classes - 1);
}

// Advises on one size class. Now and then it has each method used for a few fragments of the real traffic, and keeps
// the one that cost writer and reader together the least. Waiting is not counted, so late ranks do not mislead it.
// In between the writer times a fragment here and there, and if those stray from the trial, another follows at once.
// Costs are integers, as the program's floating-point flags and traps are its own.
class Advisor {
  public:
    static constexpr uint32_t spot_check_period = 61; // a prime, so that it visits every part of a message

    Advice advice() const { return is_trying() ? Advice{candidate_, true} : Advice{settled_, false}; }
    // Counts a fragment, and returns whether the advice has changed.
    bool count(int size_class) { return --countdown_ == 0 && advance(size_class); }
    // Takes the cost of a timed fragment, before it is counted.
    void record(Method method, uint64_t nanoseconds, size_t bytes);
    void rule_out_direct() { direct_allowed_ = false; }

  private:
    // A trial can be spoilt, above all by the page faults of a new buffer, so a change takes a second one.
    enum class State : uint8_t { resting, first_trial, in_doubt, second_trial };
    using Cost = uint32_t; // in nanoseconds for 64 KiB

    static constexpr int warm_ups = 2, samples = 5;
    static constexpr uint32_t shortest_rest = 2048, longest_rest = 32768;
    static constexpr uint64_t no_cost = UINT32_MAX;

    bool is_trying() const { return state_ == State::first_trial || state_ == State::second_trial; }
    void spot_check(uint64_t cost);
    bool advance(int size_class);
    void try_out(Method method);
    void judge_candidate();
    void conclude_trial();
    bool worth_trying(Method method, int size_class) const;

    State state_ = State::resting;
    Method settled_ = Method::cached, candidate_ = Method::cached, best_ = Method::cached;
    bool direct_allowed_ = true;
    uint32_t countdown_ = 64, rest_ = shortest_rest;
    int recorded_ = 0, strays_ = 0; // strays in a row: above zero if dearer, below if cheaper
    Cost costs_[samples] = {};
    uint64_t best_cost_ = 0;
};

// Times a copy if the advice asks for it.
class Stopwatch {
  public:
    explicit Stopwatch(bool running) : start_(running ? simx_host_nanoseconds() : 0) {}
    uint32_t nanoseconds() const {
        if (start_ == 0) return 0;
        std::atomic<int> drain;
        drain.exchange(0); // waits for the copy's stores, which are most of its cost
        return uint32_t(std::min<uint64_t>(simx_host_nanoseconds() - start_, UINT32_MAX / 2));
    }

  private:
    uint64_t start_;
};

} // namespace simx
