// Random numbers that are the same on every rank and with every standard library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

namespace mpi_test {

// The SplitMix64 generator.
class Dice {
  public:
    explicit Dice(uint64_t seed) : state_(seed) {}

    uint64_t next() {
        uint64_t bits = state_ += 0x9e3779b97f4a7c15;
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31);
    }

    // Independent dice for one purpose. These dice do not advance, so ranks may fork differently.
    Dice fork(uint64_t purpose) const { return Dice(Dice(Dice(state_).next() ^ purpose).next()); }

    int below(size_t limit) { return static_cast<int>(next() % limit); }
    int between(int low, int high) { return low + below(high - low + 1); }
    bool one_in(int odds) { return below(odds) == 0; }

    template <typename T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[below(choices.size())];
    }

    template <typename T>
    void shuffle(std::vector<T>& items) {
        for (size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
    }

    std::vector<int> permutation(size_t length) {
        std::vector<int> order(length);
        for (size_t i = 0; i < length; ++i) order[i] = static_cast<int>(i);
        shuffle(order);
        return order;
    }

  private:
    uint64_t state_;
};

} // namespace mpi_test
