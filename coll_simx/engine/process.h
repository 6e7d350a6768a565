// What the sequences of one process share.
#pragma once

#include <array>
#include <list>

#include "data/kernels.h"
#include "engine/arena.h"
#include "node/pool.h"
#include "simx/core.h"

namespace simx {

class Rules;

// Counts that one thread writes at a time, and any may read.
class Counters {
  public:
    uint64_t operator[](simx_counter counter) const { return values_[counter].load(std::memory_order_relaxed); }
    void add(simx_counter counter, uint64_t amount = 1) {
        values_[counter].store((*this)[counter] + amount, std::memory_order_relaxed);
    }

  private:
    std::array<std::atomic<uint64_t>, SIMX_COUNTER_COUNT> values_{};
};

// The counters of all sequences, past and present.
class Tally {
  public:
    using Entry = std::list<const Counters*>::iterator;

    explicit Tally(const bool& threads) : lock_(threads) {}

    Entry open(const Counters& counters) {
        const auto held = lock_.hold();
        return open_.insert(open_.end(), &counters);
    }
    void close(Entry entry) {
        const auto held = lock_.hold();
        for (int counter = 0; counter < SIMX_COUNTER_COUNT; ++counter)
            closed_.add(simx_counter(counter), (**entry)[simx_counter(counter)]);
        open_.erase(entry);
    }
    uint64_t total(simx_counter counter) {
        const auto held = lock_.hold();
        uint64_t sum = closed_[counter];
        for (const Counters* counters : open_) sum += (*counters)[counter];
        return sum;
    }

  private:
    OptionalLock lock_;
    std::list<const Counters*> open_;
    Counters closed_;
};

struct Process {
    Process(simx_host* own_host, const simx_settings& own_settings, const Rules& own_rules)
        : host(own_host), settings(own_settings), rules(own_rules) {}

    simx_host* const host;
    const simx_settings settings;
    const Rules& rules;
    const Kernels& kernels = best_kernels();
    Pool pool{host, settings.shared_memory_limit, *settings.threads};
    Stockpile stockpile{*settings.threads};
    Tally tally{*settings.threads};
};

} // namespace simx
