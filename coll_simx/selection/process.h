// Everything that simx keeps for one process.
#pragma once

#include "engine/scheduler.h"
#include "selection/report.h"
#include "selection/rules.h"

namespace simx {

struct RulesHolder {
    Rules own_rules; // a base of its own, because the engine's part refers to it
};

} // namespace simx

struct simx_process : private simx::RulesHolder, simx::Process {
    simx_process(simx_host* own_host, const simx_settings& own_settings)
        : RulesHolder{simx::Rules(own_settings)}, Process(own_host, own_settings, own_rules) {}

    // Looks the process up in the machine's topology the first time.
    simx_domains domains() {
        const auto held = lock_.hold();
        if (!domains_) domains_ = simx_host_domains(host);
        return *domains_;
    }
    // True only the first time for each collective.
    bool should_explain_fallback(simx_collective collective) {
        return (explained_.fetch_or(1U << collective, std::memory_order_relaxed) >> collective & 1) == 0;
    }

    simx::Scheduler scheduler{*settings.threads};
    simx::Report own_report{*settings.threads}, job_report{*settings.threads};

  private:
    simx::OptionalLock lock_{*settings.threads};
    std::optional<simx_domains> domains_;
    std::atomic<uint32_t> explained_ = 0;
};
