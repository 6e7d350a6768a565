// A process's executions. They are recycled with their memory, so a repeated call allocates nothing and an idle
// communicator holds none.
#pragma once

#include "engine/execution.h"

namespace simx {

class Executions {
  public:
    Executions(Process& process, const bool& threads) : process_(process), lock_(threads) {}
    ~Executions();

    Execution& borrow() {
        const auto held = lock_.hold();
        if (!spare_) [[unlikely]]
            return add();
        --spare_count_;
        return *std::exchange(spare_, spare_->next_spare);
    }
    // Returns the outcome of its call, whose task is gone.
    int give_back(Execution& execution) {
        const int outcome = execution.conclude();
        const auto held = lock_.hold();
        if (spare_count_ == most_spares || execution.failure()) [[unlikely]] {
            remove(execution);
        } else {
            ++spare_count_;
            execution.next_spare = std::exchange(spare_, &execution);
        }
        return outcome;
    }

    // Of all calls, past and present.
    uint64_t total(simx_counter counter);

  private:
    static constexpr int most_spares = 256;

    Execution& add();
    void remove(Execution& execution);

    Process& process_;
    OptionalLock lock_;
    Execution* spare_ = nullptr;
    int spare_count_ = 0;
    List<Execution> all_;
    Counters retired_;
};

} // namespace simx
