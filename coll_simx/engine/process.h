// What the calls of one process share.
#pragma once

#include "engine/execution.h"
#include "engine/scheduler.h"
#include "engine/strays.h"
#include "node/node.h"

namespace simx {

class Process {
  public:
    Process(simx_host* own_host, const simx_settings& own_settings) : host(own_host), settings(own_settings) {}
    Process(const Process&) = delete;
    ~Process();

    // Executions are recycled with their memory, so a repeated call allocates nothing and an idle communicator holds
    // none.
    Execution& borrow() {
        const auto held = lock_.hold();
        if (!spare_) return add_execution();
        --spare_count_;
        return *std::exchange(spare_, spare_->next_spare);
    }
    void give_back(Execution& execution) {
        const auto held = lock_.hold();
        if (spare_count_ == most_spares || execution.failure()) return remove_execution(execution);
        ++spare_count_;
        execution.next_spare = std::exchange(spare_, &execution);
    }
    // Of all calls, past and present.
    uint64_t total(simx_counter counter);

    simx_activity progress() {
        if (node.was_knocked() || strays.has_work()) strays.attend();
        return scheduler.progress();
    }

    simx_host* const host;
    const simx_settings settings;
    const Kernels& kernels = best_kernels();
    Allowance allowance{host, *settings.threads};
    Stockpile stockpile{allowance, *settings.threads};
    Node node{host, settings, kernels, allowance, stockpile};
    Strays strays{node, *settings.threads};
    Scheduler scheduler{*this, *settings.threads};

  private:
    static constexpr int most_spares = 256;

    Execution& add_execution();
    void remove_execution(Execution& execution);

    OptionalLock lock_{*settings.threads};
    Execution* spare_ = nullptr;
    int spare_count_ = 0;
    List<Execution, Process> executions_;
    Counters retired_;
};

// An execution for the time of one call.
struct GiveBack {
    void operator()(Execution* execution) const { execution->process().give_back(*execution); }
};
using Lease = std::unique_ptr<Execution, GiveBack>;

} // namespace simx
