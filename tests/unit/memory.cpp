// What a process allocates and maps.
#include "support/arena.h"
#include "support/placements.h"
#include "support/trial.h"

using namespace unit;

namespace {

// As in the product and for this test alone, since the address sanitizer then misses a use after free.
void recycle_blocks() {
#ifdef __SANITIZE_ADDRESS__
    simx::Arena::recycles = true;
#endif
}

} // namespace

// A run in which one rank is further ahead than ever before may still need a block more.
TESTS(memory, a_repeated_call_allocates_nothing, 3) {
    recycle_blocks();
    for (const std::vector<int>& nodes : {std::vector{0, 0, 0}, {0, 0, 1}}) {
        Machine machine(3);
        Communicator communicator(machine, {nodes});
        const auto blocks = [&] { return machine.sum([](Process& process) { return process.ledger.blocks.load(); }); };
        for (const simx_collective collective : all_collectives()) {
            for (const size_t bytes : {size_t{8}, has_blocks(collective) ? 140 * KiB : 400 * KiB}) {
                Trial trial(communicator, random_spec(communicator, collective, bytes), Form(index));
                trial.fill();
                for (int runs = 0, without = 0; without < 4; ++runs) {
                    REQUIRE(runs < 40, "it goes on allocating");
                    const int64_t before = blocks();
                    trial.execute();
                    without = blocks() == before ? without + 1 : 0;
                }
                for (int rank = 0; rank < 3; ++rank) REQUIRE_THAT(trial.outcome(rank), ==, SIMX_SUCCESS);
            }
        }
    }
}

TEST(memory, an_address_limit_loses_at_most_a_tenth) {
    recycle_blocks();
    for (const size_t space : {8 * MiB, 40 * MiB, 200 * MiB}) {
        Machine machine(6, {.prepare = [&](Process& process) { process.address_space = space; }});
        Communicator communicator(machine, {one_node(6)});
        for (const simx_collective collective : {simx_alltoall, simx_allreduce, simx_scan})
            run(communicator, {.collective = collective, .count = 200, .unit = KiB, .kinds = {Datatype::gapped}});
        const auto kept = [](Process& process) {
            return int64_t(process.mapped()) + process.ledger.bytes.now - process.idle_bytes;
        };
        REQUIRE_THAT(machine.most(&Process::mapped), <=, space / 10);
        if (space < 40 * MiB) continue; // 256 KiB of scratch are kept in any case
        REQUIRE_THAT(machine.most(kept), <=, space / 10);
        REQUIRE_THAT(machine.messages_for([&] { run(communicator, {simx_alltoall}); }), ==, 0);
    }
}

TEST(memory, a_limit_that_is_set_later_holds_too) {
    Machine machine(6);
    const size_t own_pool = machine[0].mapped(), left = 90 * MiB;
    for (int rank = 0; rank < 6; ++rank) machine[rank].address_space = own_pool + left;
    Communicator communicator(machine, {one_node(6)});
    run(communicator, {simx_alltoall, 1000});
    REQUIRE_THAT(machine[0].mapped(), >, own_pool);
    REQUIRE_THAT(machine.most(&Process::mapped) - own_pool, <=, left / 10);
}
