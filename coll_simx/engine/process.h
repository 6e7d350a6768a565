// What the calls of one process share.
#pragma once

#include "engine/scheduler.h"
#include "engine/strays.h"

namespace simx {

struct Process {
    Process(simx_host* own_host, const simx_settings& own_settings) : host(own_host), settings(own_settings) {}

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
    Executions executions{*this, *settings.threads};
    Answers answers{stockpile, *settings.threads};
    Scheduler scheduler{node, executions, answers, *settings.threads};
    simx_devices devices = SIMX_NO_DEVICES;
    bool node_has_devices = false;
};

} // namespace simx
