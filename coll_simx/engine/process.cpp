#include "engine/process.h"

namespace simx {

Process::~Process() {
    while (Execution* const execution = executions_.pop()) delete execution;
}

Execution& Process::add_execution() {
    auto* const execution = new Execution(*this);
    executions_.push(*execution);
    return *execution;
}

void Process::remove_execution(Execution& execution) {
    for (int counter = 0; counter < SIMX_COUNTER_COUNT; ++counter)
        retired_.add(simx_counter(counter), execution.counters()[simx_counter(counter)]);
    execution.Listed<Process>::unlist();
    delete &execution;
}

uint64_t Process::total(simx_counter counter) {
    const auto held = lock_.hold();
    uint64_t sum = retired_[counter];
    for (Execution& execution : executions_) sum += execution.counters()[counter];
    return sum;
}

} // namespace simx
