// Every entry of the registry, and the built-in rules, against the plan of each collective.
#include "support/placements.h"
#include "support/trial.h"

using namespace unit;

namespace {

Communicator::Options random_options(int ranks, Machine& machine) {
    Communicator::Options options{spread(Spread(dice.below(int(Spread::count))), ranks)};
    if (dice.one_in(2)) options.processes = dice.permutation(machine.size());
    options.shared_memory = !dice.one_in(4);
    options.overtaking = dice.one_in(2);
    options.unique_id = dice.one_in(4);
    machine.watches = !dice.one_in(4);
    machine.stutters = dice.one_in(2);
    machine.overlaps_copies = dice.one_in(2);
    return options;
}

// Few ranks get long messages, and each size lies at an edge of something: a slot, a cell, a fragment or a segment.
size_t awkward_size(simx_collective collective, int ranks, size_t segment) {
    const size_t budget = 1024 * KiB / ranks / (has_blocks(collective) ? ranks : 1);
    const auto edge =
        dice.pick<size_t>({1, 8, 4 * size_t(ranks), 100, 560, 4 * KiB, 32 * KiB, 70 * KiB, 128 * KiB, 260 * KiB});
    size_t size = dice.one_in(16) ? 0 : edge + dice.between(-1, 1);
    if (segment > 0 && dice.one_in(2)) size = segment * dice.between(1, 5) + dice.between(-1, 1);
    if (segment > 0) size = std::min(size, segment * (ranks > 8 ? 3 : 9));
    return size > budget ? dice.between(1, int(std::min<size_t>(budget, 600))) : size;
}

// Makes calls on a new communicator, and returns whether the forced algorithm served any that had data.
bool try_out(Machine& machine, simx_collective collective, const Communicator::Options& options) {
    Communicator communicator(machine, options);
    const int ranks = communicator.size();
    const Form form = ranks <= 5 && dice.one_in(4) ? Form::blocking : dice.pick({Form::nonblocking, Form::persistent});
    bool served = false;
    for (int calls = ranks > 8 ? 1 : form == Form::persistent ? 2 : 6; calls > 0; --calls) {
        const size_t bytes = awkward_size(collective, ranks, options.forced.segment_size);
        const uint64_t fallbacks = communicator[0].process->counter(SIMX_FALLBACKS);
        run(communicator, random_spec(communicator, collective, bytes), form,
            form == Form::persistent && ranks <= 8 ? 2 : 1);
        served |= bytes > 0 && ranks > 1 && communicator[0].process->counter(SIMX_FALLBACKS) == fallbacks;
    }
    return served;
}

} // namespace

TESTS(algorithms, every_entry, SIMX_COLLECTIVE_COUNT) {
    const auto collective = simx_collective(index);
    Machine machine(40);
    bind_to_domains(machine, 3);
    for (const int algorithm : algorithms_of(collective)) {
        bool served = false;
        const auto try_with = [&](int ranks) {
            Communicator::Options options = random_options(ranks, machine);
            options.forced.algorithm = algorithm;
            if (algorithm != SIMX_AUTO && simx_algorithm_has_segment_size(collective, algorithm))
                options.forced.segment_size = dice.pick({0, 0, 1, 7, 64, 1000, 40'000});
            if (algorithm != SIMX_AUTO && simx_algorithm_has_radix(collective, algorithm))
                options.forced.radix = dice.pick({0, 1, 2, 3, 5, 64});
            served |= try_out(machine, collective, options);
        };
        // In a quick run the algorithms share out the counts from 10 to 40, differently for each seed.
        const int step = is_thorough() ? 1 : 10;
        for (int ranks = 1; ranks < 10; ++ranks) try_with(ranks);
        for (int ranks = 10 + dice.below(step); ranks <= 40; ranks += step) try_with(ranks);
        for (int tries = 0; tries < 20 && !served; ++tries) try_with(6);
        REQUIRE(served, "the algorithm never applied");
    }
}

TESTS(algorithms, many_ranks, SIMX_COLLECTIVE_COUNT) {
    const auto collective = simx_collective(index);
    const bool all_to_all = has_blocks(collective) && !is_rooted(collective) && !is_neighborhood(collective);
    Machine machine(all_to_all ? dice.between(65, 68) : dice.pick({100, 128, 130}));
    bind_to_domains(machine, 6);
    for (const int algorithm : algorithms_of(collective)) {
        if (all_to_all && !is_thorough() && !dice.one_in(4)) continue;
        Communicator::Options options =
            random_options(algorithm == SIMX_AUTO || is_thorough() ? machine.size() : 65, machine);
        options.forced.algorithm = algorithm;
        Communicator communicator(machine, options);
        run(communicator, random_spec(communicator, collective, dice.between(1, 200)));
    }
}

// Most members of the large node have no lane, and so take part in its collectives with empty blocks.
TEST(algorithms, lopsided_nodes) {
    Machine machine(19);
    std::vector<int> nodes = one_node(19);
    nodes.back() = 1;
    for (const simx_collective collective : {simx_bcast, simx_reduce, simx_allreduce, simx_reduce_scatter_block}) {
        for (const int algorithm : algorithms_of(collective)) {
            Communicator communicator(machine, {.nodes = nodes, .forced = {algorithm, 0, 0}});
            run(communicator, {.collective = collective, .count = 30, .root = 2});
        }
    }
}

TEST(algorithms, between_groups) {
    Machine machine(14);
    for (const simx_collective collective : all_collectives()) {
        if (!is_defined_between_groups(collective)) continue;
        for (const int ranks : {2, 3, 4, 5, 7, 8, 14}) {
            Communicator::Options options = random_options(ranks, machine);
            options.second_group = dice.between(1, ranks - 1);
            try_out(machine, collective, options);
        }
    }
}
