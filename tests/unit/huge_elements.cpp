// Reductions of elements that are too long for the ordinary algorithms to stage.
#include "support/placements.h"
#include "support/trial.h"

using namespace unit;

namespace {

constexpr simx_collective reductions[] = {simx_allreduce,      simx_reduce, simx_reduce_scatter_block,
                                          simx_reduce_scatter, simx_scan,   simx_exscan};

void try_out(Communicator& communicator, simx_collective collective, size_t count) {
    Spec spec = random_spec(communicator, collective, 1);
    spec.operation = dice.pick({Operation::user_sum, Operation::user_composition});
    spec.unit = 1024 * KiB + 8;
    spec.count = count;
    run(communicator, spec, dice.pick({Form::nonblocking, Form::persistent}));
}

} // namespace

TESTS(huge_elements, every_reduction, int(std::size(reductions))) {
    const simx_collective collective = reductions[index];
    Machine machine(5);
    for (const int ranks : {2, 3, has_blocks(collective) ? 4 : 5}) {
        Communicator communicator(machine, {spread(Spread(dice.below(int(Spread::count))), ranks)});
        try_out(communicator, collective, ranks > 3 || has_blocks(collective) ? 1 : 3);
    }
    if (!is_defined_between_groups(collective)) return;
    Communicator::Options options{one_node(4)};
    options.second_group = 2;
    Communicator groups(machine, options);
    try_out(groups, collective, 1);
}
