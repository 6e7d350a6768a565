// Counts the memory that the core takes through operator new, which this program replaces, and makes it run out.
#pragma once

#include <atomic>
#include <cstdint>

namespace unit {

// Counts down the occasions on which something could fail.
class Fuse {
  public:
    // Lets so many pass. Then one fails, or with `lasting` all do.
    void set(int64_t passing, bool lasting = false) {
        left_ = passing;
        lasting_ = lasting;
    }
    bool fails() {
        const int64_t left = left_.fetch_sub(1, std::memory_order_relaxed);
        return left == 0 || (left < 0 && lasting_);
    }
    bool has_blown() const { return left_ < 0; }

  private:
    std::atomic<int64_t> left_ = INT64_MAX;
    bool lasting_ = false;
};

// A count and the most that it has been. Relaxed, so that it hides no race from the thread sanitizer.
struct Gauge {
    std::atomic<int64_t> now = 0, peak = 0;

    void add(int64_t amount) {
        const int64_t sum = now.fetch_add(amount, std::memory_order_relaxed) + amount;
        if (sum > peak.load(std::memory_order_relaxed)) peak.store(sum, std::memory_order_relaxed);
    }
};

struct Ledger {
    Gauge bytes;
    std::atomic<int64_t> blocks = 0; // ever taken
    Fuse allocations;
};

// While it lives, this thread's allocations go on `ledger`, or with null on none.
class Charge {
  public:
    explicit Charge(Ledger* ledger);
    Charge(const Charge&) = delete;
    ~Charge();

  private:
    Ledger* earlier_;
};

} // namespace unit
