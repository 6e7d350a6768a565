// Calls that other components serve.
#include "interface/communicator.h"

using namespace simx;

namespace {

// Does all that comes before a blocking call's algorithm: finds the placement, and compares the call if that is asked.
int rehearse(simx_communicator& communicator, simx_call& given) {
    Dispatcher& dispatcher = communicator.dispatcher(simx_communicator::blocking);
    dispatcher.rehearsing = true;
    const int outcome = simx_run(&communicator, &given);
    dispatcher.rehearsing = false;
    return outcome;
}

// A nonblocking call cannot wait for the placement, and one that is being found arrives at another call on each rank.
std::optional<const Placement*> common_placement(simx_communicator& communicator, simx_form form) {
    if (!needs_placement(communicator.context)) return nullptr;
    if (form != SIMX_NONBLOCKING) {
        const Dispatcher& dispatcher = communicator.dispatcher(simx_communicator::blocking);
        return dispatcher.is_placed() ? std::optional(dispatcher.placement()) : std::nullopt;
    }
    communicator.dispatcher(simx_communicator::nonblocking); // looks it up, if that needs no message
    const auto held = communicator.lock.hold();
    return communicator.placement ? std::optional(communicator.placement->get()) : std::nullopt;
}

const Rule* leaving_rule(simx_communicator& communicator, const Call& call, simx_form form) {
    simx_process& process = communicator.process;
    const Context& context = communicator.context;
    const std::optional<const Placement*> placement = common_placement(communicator, form);
    Execution& idle = process.executions.borrow();
    const Team team(idle, context.group().size, context.group().rank, context.on_one_node(),
                    placement.value_or(nullptr));
    const Rule* const rule = process.rules.leaving_rule(team, call, placement || context.on_one_node());
    process.executions.give_back(idle);
    return rule;
}

} // namespace

bool simx_rules_name(const simx_process* process, simx_collective collective) {
    return process->rules.is_pinned(collective) || !process->rules.of_user(collective).empty();
}

bool simx_rules_may_leave(const simx_process* process, simx_collective collective) {
    return std::ranges::any_of(process->rules.of_user(collective), &Rule::leaves);
}

int simx_consult_rules(simx_communicator* communicator, simx_call* given, simx_form form, const char* component,
                       bool* leaves) try {
    simx_process& process = communicator->process;
    const simx_group& group = communicator->context.group();
    *leaves = false;
    // Only a blocking call can be compared before it is handed over.
    if (group.remote_size > 0 || group.size == 1 || (process.settings.check && form != SIMX_BLOCKING))
        return SIMX_SUCCESS;
    std::vector<size_t> offsets;
    const Call call = interpret(*given, group, process.kernels, offsets);
    if (is_empty(call)) return SIMX_SUCCESS;

    const bool may_rehearse = form != SIMX_NONBLOCKING && !simx_has(call.collective, SIMX_NEIGHBORHOOD);
    const bool at_first = may_rehearse && !communicator->dispatcher(simx_communicator::blocking).is_placed();
    if (const int error = at_first ? rehearse(*communicator, *given) : SIMX_SUCCESS) return error;
    const Rule* const rule = leaving_rule(*communicator, call, form);
    if (!rule) return SIMX_SUCCESS;
    if (may_rehearse && !at_first && process.settings.check)
        if (const int error = rehearse(*communicator, *given)) return error;

    if (process.settings.report) {
        Share share{.calls = 1};
        share.collectives[form] = 1U << call.collective;
        process.own_report.note({SIMX_LEFT, component, process.rules.place_of(*rule)}, share);
    }
    *leaves = true;
    return SIMX_SUCCESS;
} catch (const std::bad_alloc&) {
    return SIMX_ERROR_MEMORY;
}

void simx_report_other(simx_process* process, const simx_other* other, simx_collective collective, simx_form form) try {
    Share share{.on_world = other->on_world};
    share.collectives[form] = 1U << collective;
    process->own_report.note({other->relation, other->component, other->reason}, share);
} catch (const std::bad_alloc&) {
    simx_host_say(process->host, "simx: out of memory; the report leaves out a component");
}

void simx_report_start(simx_process* process, const char* opening, const simx_forced* forced) try {
    simx_host_say(process->host, (opening + process->own_report.outlook(*process, forced)).c_str());
} catch (const std::bad_alloc&) {
    simx_host_say(process->host, opening);
}
