// Communicators and their blocking calls.
#include "interface/communicator.h"

using namespace simx;

namespace {

// One for each collective, from which the compiler drops what concerns the others.
template <simx_collective collective>
SIMX_SHORT_PATH int run(simx_communicator* communicator, simx_call* given) try {
    if (given->collective != collective) __builtin_unreachable();
    Context& context = communicator->context;
    Call call = interpret(*given, context.group(), communicator->process.kernels, communicator->offsets);
    if (is_empty(call)) return SIMX_SUCCESS;

    Sequence &counted = context.blocking(), &aside = context.blocking_aside();
    if (const int failure = counted.failure.load(std::memory_order_relaxed)) return failure;
    const bool counts = !may_be_skipped(call, true);
    const uint32_t number = counts ? counted.next++ : number_aside(counted, collective);
    if (counts) aside.oldest.store(2 * counted.next, std::memory_order_relaxed);

    Dispatcher& dispatcher = communicator->dispatcher(simx_communicator::blocking);
    Executions& executions = communicator->process.executions;
    Execution& execution = executions.borrow();
    execution.begin(context, counts ? counted : aside, number, nullptr);
    Team team;
    execution.run([&] { return dispatcher.begin(execution, team, call); });
    counted.oldest.store(counted.next, std::memory_order_relaxed);
    if (execution.failure()) counted.failure.store(execution.failure(), std::memory_order_relaxed);
    return executions.give_back(execution);
} catch (const std::bad_alloc&) {
    communicator->context.blocking().failure.store(SIMX_ERROR_MEMORY, std::memory_order_relaxed);
    return SIMX_ERROR_MEMORY;
}

} // namespace

simx_communicator* simx_communicator_create(simx_process* process, simx_network* network, const simx_group* group,
                                            const simx_forced* forced) try {
    return new simx_communicator(*process, network, *group, forced);
} catch (const std::bad_alloc&) {
    return nullptr;
}

void simx_communicator_destroy(simx_communicator* communicator) {
    delete communicator;
}

int simx_locate(simx_communicator* world) try {
    Context& context = world->context;
    if (!needs_placement(context)) return SIMX_SUCCESS;
    simx_process& process = world->process;
    Execution& execution = process.executions.borrow();
    execution.begin(context, context.for_host(), context.for_host().next++, nullptr);
    const Team team(execution, context.group().size, context.group().rank, context.on_one_node(), nullptr);
    execution.run([&] { return exchange_locations(team, process.world); });
    const int outcome = process.executions.give_back(execution);
    if (outcome == SIMX_SUCCESS) world->placement = place(context, process.world);
    return outcome;
} catch (const std::bad_alloc&) {
    return SIMX_ERROR_MEMORY;
}

int simx_run(simx_communicator* communicator, simx_call* call) {
#define SIMX_RUN(name, facts) run<simx_##name>,
    static constexpr decltype(&simx_run) runs[] = {SIMX_COLLECTIVES(SIMX_RUN)};
    return runs[call->collective](communicator, call);
}
