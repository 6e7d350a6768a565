#include "engine/executions.h"

namespace simx {

Executions::~Executions() {
    while (Execution* const execution = all_.pop()) delete execution;
}

Execution& Executions::add() {
    auto* const execution = new Execution(process_);
    all_.push(*execution);
    return *execution;
}

void Executions::remove(Execution& execution) {
    for (int counter = 0; counter < SIMX_COUNTER_COUNT; ++counter)
        retired_.add(simx_counter(counter), execution.counters()[simx_counter(counter)]);
    execution.unlist();
    delete &execution;
}

uint64_t Executions::total(simx_counter counter) {
    const auto held = lock_.hold();
    uint64_t sum = retired_[counter];
    for (Execution& execution : all_) sum += execution.counters()[counter];
    return sum;
}

} // namespace simx
