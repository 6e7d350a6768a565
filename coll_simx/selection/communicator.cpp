// Communicators and their calls in the three forms: the rest of the C interface.
#include "selection/arguments.h"
#include "selection/dispatcher.h"
#include "selection/tag_blocks.h"

using namespace simx;
using Form = Sequence::Form;

// A sequence is made when it is first used, so an idle communicator is only this.
struct simx_communicator : Membership {
    // An intercommunicator's local traffic shares its tags with the host's hidden communicator for that group.
    static constexpr int first_persistent_block = 4;
    Dispatcher& dispatcher(Form form) {
        return dispatchers[int(form)] ? *dispatchers[int(form)] : add_dispatcher(form);
    }
    SIMX_LONG_PATH Dispatcher& add_dispatcher(Form form) {
        const int tag_block = int(form) + (group.remote_size > 0 ? 2 : 0);
        return *(dispatchers[int(form)] = std::make_unique<Dispatcher>(*this, form, tag_block));
    }

    std::unique_ptr<Dispatcher> dispatchers[2] = {};
    // Bystanders may skip making a persistent reduce between groups, so those have the upper half of the blocks.
    int block_count = (group.tags / tags::per_sequence - first_persistent_block) / (group.remote_size > 0 ? 2 : 1);
    TagBlocks tag_blocks{block_count, *process.settings.threads};
    TagBlocks reduce_tag_blocks{block_count, *process.settings.threads};
};

struct simx_operation final : Job {
    using Job::Job;

    SIMX_SHORT_PATH Task begin() noexcept override {
        try {
            if (!persistent || !interpreted)
                new (&call)
                    Call(interpret(*given, communicator->group, dispatcher->sequence(), offsets)); // saves a copy
            interpreted = true;
            return dispatcher->begin(call);
        } catch (const std::bad_alloc&) {
            dispatcher->sequence().fail(SIMX_ERROR_MEMORY);
            return {};
        }
    }
    int end() noexcept override {
        if (!persistent) offsets = {};
        return dispatcher->sequence().conclude();
    }

    simx_communicator* communicator = nullptr;
    simx_call* given = nullptr;
    Dispatcher* dispatcher = nullptr; // null for a persistent call that is empty
    std::unique_ptr<Dispatcher> persistent;
    TagBlocks* tag_blocks = nullptr;
    int tag_block = 0;
    bool interpreted = false;
    Call call{};
    Scratch offsets;
};

namespace {

// One for each collective, from which the compiler drops what concerns the others.
template <simx_collective collective>
SIMX_SHORT_PATH int run(simx_communicator* communicator, simx_call* given) try {
    Dispatcher& dispatcher = communicator->dispatcher(Form::blocking);
    Sequence& sequence = dispatcher.sequence();
    Scratch offsets;
    if (given->collective != collective) __builtin_unreachable();
    Call call = interpret(*given, communicator->group, sequence, offsets);
    const Task task = dispatcher.begin(call);
    if (!task.done()) sequence.drive(task);
    return sequence.conclude();
} catch (const std::bad_alloc&) {
    if (const auto& dispatcher = communicator->dispatchers[int(Form::blocking)])
        dispatcher->sequence().fail(SIMX_ERROR_MEMORY);
    return SIMX_ERROR_MEMORY;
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
    for (int round = communicator.group.remote_size > 0 ? 2 : 1; round > 0 && !error; --round) {
        error = simx_run(&communicator, &call);
        mask |= others;
    }
    return mask;
}

} // namespace

simx_communicator* simx_communicator_create(simx_process* process, simx_network* network, const simx_group* group,
                                            const simx_forced* forced) {
    return new (std::nothrow) simx_communicator{{*process, network, *group, forced}};
}

void simx_communicator_destroy(simx_communicator* communicator) {
    delete communicator;
}

int simx_run(simx_communicator* communicator, simx_call* call) {
#define SIMX_RUN(name) run<simx_##name>,
    static constexpr decltype(&simx_run) runs[] = {SIMX_COLLECTIVES(SIMX_RUN)};
    return runs[call->collective](communicator, call);
}

simx_operation* simx_operation_create(void* owner) {
    return new (std::nothrow) simx_operation(owner);
}

void simx_operation_destroy(simx_operation* operation) {
    delete operation;
}

int simx_issue(simx_operation* operation, simx_communicator* communicator, simx_call* call) try {
    operation->communicator = communicator;
    operation->given = call;
    operation->dispatcher = &communicator->dispatcher(Form::nonblocking);
    return simx_start(operation);
} catch (const std::bad_alloc&) {
    return SIMX_ERROR_MEMORY;
}

int simx_prepare(simx_operation* operation, simx_communicator* communicator, simx_call* call) try {
    operation->communicator = communicator;
    operation->given = call;
    operation->dispatcher = nullptr;
    operation->interpreted = false;

    Dispatcher& blocking = communicator->dispatcher(Form::blocking);
    Scratch offsets;
    if (is_empty(interpret(*call, communicator->group, blocking.sequence(), offsets))) return SIMX_SUCCESS;

    const bool skippable = communicator->group.remote_size > 0 && call->collective == simx_reduce;
    if (skippable && call->root == SIMX_BYSTANDER) return SIMX_SUCCESS;

    int error = SIMX_SUCCESS;
    const auto ask = [&](uint64_t mask) {
        return skippable ? or_over_root_and_senders(*communicator, call->root, mask, error)
                         : or_over_all_ranks(*communicator, mask, error);
    };
    TagBlocks& blocks = skippable ? communicator->reduce_tag_blocks : communicator->tag_blocks;
    const std::optional<int> block = skippable ? blocks.take_lowest(ask) : blocks.take(ask);
    if (error || !block) return error ? error : SIMX_ERROR_MEMORY;
    operation->tag_blocks = &blocks;
    operation->tag_block = *block;
    const int first = simx_communicator::first_persistent_block + (skippable ? communicator->block_count : 0);
    operation->persistent = std::make_unique<Dispatcher>(*communicator, Form::persistent, first + *block, &blocking);
    operation->dispatcher = operation->persistent.get();
    return SIMX_SUCCESS;
} catch (const std::bad_alloc&) {
    return SIMX_ERROR_MEMORY;
}

int simx_start(simx_operation* operation) {
    if (!operation->dispatcher) return SIMX_SUCCESS;
    return operation->communicator->process.scheduler.submit(operation->dispatcher->backlog(), *operation);
}

void simx_unprepare(simx_operation* operation) {
    if (!operation->persistent) return;
    operation->offsets = {};
    operation->persistent.reset();
    operation->tag_blocks->give_back(operation->tag_block);
}
