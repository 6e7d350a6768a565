// The life of a nonblocking call or a persistent request.
#include "interface/communicator.h"

using namespace simx;

struct simx_operation final : Job {
    using Job::Job;

    Task begin(Execution& execution) override { return dispatcher->begin(execution, team, call); }

    void interpret(simx_communicator& own_communicator, simx_call& given) {
        communicator = &own_communicator;
        new (&call) Call(simx::interpret(given, communicator->context.group(), communicator->process.kernels,
                                         offsets)); // saves a copy
    }
    int submit(Sequence& own_sequence, uint32_t number) {
        // Waking a thread takes longer than a short call does. The call that finds the placement must be the first.
        simx_process& process = communicator->process;
        const bool lazy = process.starts_lazily && call.bytes > long_fragment && dispatcher->is_placed();
        return process.scheduler.submit(*this, communicator->context, own_sequence, number, lazy);
    }

    simx_communicator* communicator = nullptr;
    Dispatcher* dispatcher = nullptr;
    Team team;
    Call call{};
    std::vector<size_t> offsets;

    // Of a persistent request, unless it is empty.
    std::unique_ptr<Dispatcher> own_dispatcher;
    RequestNames* names = nullptr;
    Sequence* sequence = nullptr;
};

namespace {

SIMX_SHORT_PATH int issue(simx_operation& operation, simx_communicator& communicator, simx_call& given,
                          simx_communicator::Form form) {
    Context& context = communicator.context;
    Sequence& counted = form == simx_communicator::for_host ? context.for_host() : context.nonblocking();
    try {
        operation.interpret(communicator, given);
        if (is_empty(operation.call)) return SIMX_SUCCESS;
        operation.dispatcher = &communicator.dispatcher(form);
    } catch (const std::bad_alloc&) {
        counted.failure.store(SIMX_ERROR_MEMORY, std::memory_order_relaxed);
        return SIMX_ERROR_MEMORY;
    }
    const bool counts = !may_be_skipped(operation.call, false);
    return operation.submit(counts ? counted : context.nonblocking_aside(),
                            counts ? counted.next : number_aside(counted, given.collective));
}

simx_call call_on_masks(simx_collective collective, int root, uint64_t& mask, uint64_t& result) {
    simx_call call{};
    call.collective = collective;
    call.root = root;
    call.op = {nullptr, SIMX_BOR, SIMX_UINT64, true};
    call.send.shape = SIMX_REGULAR;
    call.send.count = 1;
    call.send.type.size = call.send.type.extent = call.send.type.true_extent = sizeof mask;
    call.receive = call.send;
    call.send.base = &mask;
    call.receive.base = &result;
    return call;
}

uint64_t or_over_root_and_senders(simx_communicator& communicator, int root, uint64_t mask, int& error) {
    uint64_t others = 0;
    simx_call reduce = call_on_masks(simx_reduce, root, mask, others);
    simx_call bcast = call_on_masks(simx_bcast, root, mask, mask);
    if (!error) error = simx_run(&communicator, &reduce);
    mask |= others;
    if (!error) error = simx_run(&communicator, &bcast);
    return mask;
}

uint64_t or_over_all_ranks(simx_communicator& communicator, uint64_t mask, int& error) {
    uint64_t others = 0;
    simx_call call = call_on_masks(simx_allreduce, 0, mask, others);
    // Across an intercommunicator, the second round brings the own group's back.
    for (int round = communicator.context.group().remote_size > 0 ? 2 : 1; round > 0 && !error; --round) {
        error = simx_run(&communicator, &call);
        mask |= others;
    }
    return mask;
}

} // namespace

simx_operation* simx_operation_create(void* owner) {
    return new (std::nothrow) simx_operation(owner);
}

void simx_operation_destroy(simx_operation* operation) {
    delete operation;
}

int simx_issue(simx_operation* operation, simx_communicator* communicator, simx_call* call) {
    return issue(*operation, *communicator, *call, simx_communicator::nonblocking);
}

int simx_issue_for_host(simx_operation* operation, simx_communicator* communicator, simx_call* call) {
    return issue(*operation, *communicator, *call, simx_communicator::for_host);
}

int simx_prepare(simx_operation* operation, simx_communicator* communicator, simx_call* call) try {
    operation->interpret(*communicator, *call);
    if (is_empty(operation->call)) return SIMX_SUCCESS;

    const bool skippable = operation->call.remote_size > 0 && call->collective == simx_reduce;
    if (skippable && call->root == SIMX_BYSTANDER) return SIMX_SUCCESS;

    int error = SIMX_SUCCESS;
    const auto ask = [&](uint64_t mask) {
        return skippable ? or_over_root_and_senders(*communicator, call->root, mask, error)
                         : or_over_all_ranks(*communicator, mask, error);
    };
    operation->own_dispatcher = std::make_unique<Dispatcher>(
        *communicator, simx_communicator::one_thread, communicator->dispatchers[simx_communicator::blocking].get());
    operation->dispatcher = operation->own_dispatcher.get();
    operation->names = &communicator->context.request_names(skippable);
    operation->sequence = skippable ? operation->names->take_lowest(ask) : operation->names->take(ask);
    return error ? error : operation->sequence ? SIMX_SUCCESS : SIMX_ERROR_MEMORY;
} catch (const std::bad_alloc&) {
    return SIMX_ERROR_MEMORY;
}

SIMX_SHORT_PATH int simx_start(simx_operation* operation) {
    return operation->sequence ? operation->submit(*operation->sequence, operation->sequence->next) : SIMX_SUCCESS;
}

void simx_unprepare(simx_operation* operation) {
    operation->own_dispatcher.reset();
    if (operation->sequence) operation->names->give_back(*std::exchange(operation->sequence, nullptr));
}

void simx_wake(void* sleeper) {
    static_cast<Sleeper*>(sleeper)->wake();
}
