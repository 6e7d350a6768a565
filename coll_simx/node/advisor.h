// Finds the fastest way to move bytes between two cores. It differs between processors and between near and far
// cores, and in a virtual machine it changes while the program runs. No method changes any result.
#pragma once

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
    return std::min(int(std::bit_width(message_size / (8 * KiB)) + 2) / 3, size_classes - 1);
}

// Advises on one size class. Now and then it has each method used for a few fragments of the real traffic, and keeps
// the one that cost writer and reader together the least. Waiting is not counted, so late ranks do not mislead it.
// In between the writer times a fragment here and there, and if those stray from the trial, another follows at once.
class Advisor {
  public:
    static constexpr uint32_t spot_check_period = 61; // a prime, so that it visits every part of a message

    Advice advice() const { return advice_; }
    // Counts a fragment, and returns whether the advice has changed.
    bool count(int size_class) { return --countdown_ == 0 && advance(size_class); }
    // Takes the cost of a timed fragment, before it is counted.
    void record(Method method, uint64_t nanoseconds, size_t bytes);
    void rule_out_direct() { direct_allowed_ = false; }

  private:
    static constexpr int warm_ups = 2, samples = 5;
    static constexpr uint32_t shortest_rest = 2048, longest_rest = 32768;

    void spot_check(float cost);
    bool advance(int size_class);
    bool worth_trying(Method method, int size_class) const;

    Advice advice_{};
    Method settled_ = Method::cached, best_ = Method::cached;
    bool direct_allowed_ = true, appealed_ = false;
    uint32_t countdown_ = 64, rest_ = shortest_rest;
    int recorded_ = 0, strays_ = 0; // strays in a row: above zero if dearer, below if cheaper
    float costs_[samples] = {}, best_cost_ = 0;
};

} // namespace simx
