// Everything that simx keeps for one process.
#pragma once

#include "diagnostics/report.h"
#include "placement/locating.h"
#include "selection/rules.h"

struct simx_process : simx::RuledProcess {
    using RuledProcess::RuledProcess;

    // True only the first time for each collective.
    bool should_explain_fallback(simx_collective collective) {
        return (explained_.fetch_or(1U << collective, std::memory_order_relaxed) >> collective & 1) == 0;
    }

    simx::Locations world; // empty until the host has asked for them
    bool starts_lazily = false;
    simx::Report own_report{*settings.threads}, job_report{*settings.threads};

  private:
    std::atomic<uint32_t> explained_ = 0;
};
