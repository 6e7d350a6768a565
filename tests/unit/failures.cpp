// Memory runs out, messages fail and lengths differ. The machine itself fails a test that leaks.
#include "support/placements.h"
#include "support/trial.h"

using namespace unit;

namespace {

Fuse& allocations(Process& process) {
    return process.ledger.allocations;
}

Fuse& transfers(Process& process) {
    return process.transfers;
}

// Lets ever more occasions pass on one rank before one fails, until the call has no more.
void fail_everywhere(simx_collective collective, Fuse& (*fuse_of)(Process&), int error) {
    for (const std::vector<int>& nodes : {std::vector{0, 0, 0}, {0, 0, 1, 1}}) {
        const int ranks = int(nodes.size()), victim = dice.below(ranks);
        const int earlier_calls = dice.pick({0, 2}); // so that this one sets up, or finds all in place
        const size_t bytes = dice.pick({size_t{8}, 2 * KiB, 40 * KiB});
        const Dice same_call(dice.bits());
        for (int passing = 0;; passing += 1 + passing / (is_thorough() ? 6 : 2)) {
            dice = same_call;
            Machine machine(ranks);
            Communicator communicator(machine, {nodes});
            communicator.broken = true;
            Trial trial(communicator, random_spec(communicator, collective, bytes));
            trial.run(earlier_calls);
            trial.fill();
            set_context(text(context(), ", failure ", passing, " on rank ", victim));
            Fuse& fuse = fuse_of(machine[victim]);
            fuse.set(passing);
            trial.execute();
            if (!fuse.has_blown()) {
                trial.verify();
                break;
            }
            REQUIRE_THAT(trial.outcome(victim), ==, error);
            // The others may wait for ever, but none claims a wrong result.
            for (int rank = 0; rank < ranks; ++rank)
                trial.outcome(rank) == SIMX_SUCCESS ? trial.verify_buffers(rank) : trial.verify_bounds(rank);
        }
    }
}

Spec with_short_member(Communicator& communicator, simx_collective collective, size_t bytes, int member) {
    Spec spec = random_spec(communicator, collective, bytes);
    spec.count += 2;
    spec.in_place = spec.skewed = false;
    spec.short_member = member;
    spec.missing = dice.pick({size_t{1}, spec.count / 2, spec.count - 1});
    return spec;
}

} // namespace

TESTS(failures, an_allocation_fails, SIMX_COLLECTIVE_COUNT) {
    fail_everywhere(simx_collective(index), allocations, SIMX_ERROR_MEMORY);
}

TESTS(failures, a_message_fails, SIMX_COLLECTIVE_COUNT) {
    fail_everywhere(simx_collective(index), transfers, transfer_error);
}

// The failing rank only receives, so the other is not left waiting on its thread or with a request that it cannot free.
TESTS(failures, in_every_form, 3) {
    const Spec spec{.collective = simx_reduce,
                    .count = 100,
                    .root = 1,
                    .operation = Operation::user_composition,
                    .kinds = {Datatype::gapped}};
    for (const auto& [fuse_of, error] :
         {std::pair{&allocations, int{SIMX_ERROR_MEMORY}}, {&transfers, transfer_error}}) {
        for (int passing = 0;; ++passing) {
            Machine machine(2);
            Communicator communicator(machine, {.nodes = one_node(2), .shared_memory = false, .eager_percent = 100});
            communicator.broken = true;
            Trial trial(communicator, spec, Form(index));
            trial.fill();
            fuse_of(machine[1]).set(passing);
            trial.execute();
            if (!fuse_of(machine[1]).has_blown()) {
                REQUIRE_THAT(passing, >, 1);
                trial.verify();
                break;
            }
            REQUIRE_THAT(trial.outcome(1), ==, error);
        }
    }
}

TEST(failures, later_calls_fail_too_but_not_on_other_communicators) {
    Machine machine(2);
    Communicator damaged(machine, {{0, 1}}), sound(machine, {one_node(2)});
    damaged.broken = true;
    Trial trial(damaged, {simx_allreduce});
    trial.fill();
    for (int rank = 0; rank < 2; ++rank) machine[rank].transfers.set(0);
    for (int call = 0; call < 3; ++call) {
        trial.execute();
        REQUIRE(trial.outcome(0) == transfer_error && trial.outcome(1) == transfer_error);
    }
    run_every_collective(sound, 100);
}

TEST(failures, a_process_cannot_be_created) {
    Machine machine(1);
    const bool no = false;
    simx_settings settings{};
    settings.threads = settings.crowded = &no;
    simx_process* process = nullptr;
    const Charge charge(&machine[0].ledger);
    for (int passing = 0; !process; passing += 1 + passing / 8) {
        char error[100] = "";
        machine[0].ledger.allocations.set(passing);
        process = simx_process_create(&machine[0], &settings, error, sizeof error);
        REQUIRE_THAT(process == nullptr && *error != 0, ==, machine[0].ledger.allocations.has_blown());
    }
    simx_process_destroy(process);
}

TEST(failures, too_much_data_is_truncated) {
    for (const bool shared_memory : {false, true}) {
        Machine machine(2);
        Communicator communicator(machine, {.nodes = one_node(2), .shared_memory = shared_memory});
        communicator.has_strays = true;
        machine.patience = Machine::until_probing;
        for (const simx_collective collective :
             {simx_bcast, simx_gather, simx_gatherv, simx_scatter, simx_scatterv, simx_allgather, simx_allgatherv,
              simx_alltoall, simx_alltoallv, simx_alltoallw}) {
            for (const size_t bytes : {size_t{8}, 2 * KiB, 40 * KiB, 300 * KiB}) {
                Spec spec = with_short_member(communicator, collective, bytes, 1);
                spec.root = collective == simx_gather || collective == simx_gatherv ? 1 : 0;
                Trial trial(communicator, spec);
                trial.fill();
                trial.execute();
                REQUIRE_THAT(trial.outcome(1), ==, SIMX_ERROR_TRUNCATED);
                trial.verify_bounds(1);
                // The ranks are still in step.
                run(communicator, random_spec(communicator, collective, bytes));
            }
        }
    }
}

// Ranks may pick different algorithms and wait for ever, but they keep to their buffers.
TESTS(failures, differing_lengths_write_nothing_outside, SIMX_COLLECTIVE_COUNT) {
    const auto collective = simx_collective(index);
    for (const int algorithm : algorithms_of(collective)) {
        for (const size_t bytes : {size_t{8}, 2 * KiB, 40 * KiB}) {
            if (!is_thorough() && dice.one_in(2)) continue;
            const int ranks = dice.between(2, 6);
            Machine machine(ranks);
            Communicator communicator(machine, {.nodes = spread(dice.pick({Spread::one_node, Spread::even}), ranks),
                                                .forced = {algorithm, 0, 0}});
            const Spec spec = with_short_member(communicator, collective, bytes, dice.below(ranks));
            run(communicator, {.collective = collective, .count = size_t(ranks), .root = spec.root}, Form::nonblocking,
                dice.pick({0, 1}));
            communicator.broken = true;
            Trial trial(communicator, spec);
            trial.fill();
            trial.execute();
            for (int rank = 0; rank < ranks; ++rank) trial.verify_bounds(rank);
        }
    }
}
