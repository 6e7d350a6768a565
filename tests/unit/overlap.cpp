// Pending calls share their waits, and nobody waits for a rank that has done its part.
#include "node/channel.h"
#include "support/placements.h"
#include "support/trial.h"

using namespace unit;

namespace {

const std::vector<int> placements[] = {{0, 0, 0, 0, 0, 0}, {0, 1, 2}, {0, 0, 1, 1}};

// Two processes of a node that have met.
struct Couple {
    Couple() { machine.meet_all(); }

    Machine machine{2};
    Communicator communicator{machine, {one_node(2)}};
};

// How many progress calls each rank needs, if all take turns and a message arrives in the round after its own.
int rounds_for(Communicator& communicator, std::initializer_list<Spec> specs, int times) {
    Machine& machine = communicator.machine;
    machine.lock_step = true;
    run(communicator, {simx_barrier}); // finds the placement
    Batch batch(communicator, specs, times);
    for (int member = 0; member < communicator.size(); ++member) batch.start(member);
    const int first = ++machine.round;
    batch.finish();
    return machine.round - first;
}

} // namespace

TESTS(overlap, a_hundred_short_allreduces_share_their_waits, 3) {
    Machine machine(6);
    machine.meet_all();
    Communicator communicator(machine, {.nodes = placements[index], .eager_percent = 100});
    const int one = rounds_for(communicator, {{simx_allreduce}}, 1);
    REQUIRE_THAT(rounds_for(communicator, {{simx_allreduce}}, 100), <=, one + 2);
}

TEST(overlap, answers_of_one_round_share_a_message) {
    Machine machine(3);
    Communicator communicator(
        machine, {.nodes = {0, 1, 2}, .eager_percent = 100, .forced = {algorithm_named(simx_allreduce, "star"), 0, 0}});
    rounds_for(communicator, {{simx_allreduce}}, 1);
    machine.lock_step = true;
    Batch batch(communicator, {{simx_allreduce}, {simx_allreduce, 200}}, 100);
    const auto before = machine[0].messages.load();
    for (int member = 0; member < 3; ++member) batch.start(member);
    batch.finish();
    REQUIRE_THAT(machine[0].messages.load() - before, <=, 12);
}

TESTS(overlap, one_progress_advances_all_calls, 3) {
    Machine machine(6);
    machine.meet_all();
    Communicator communicator(machine, {.nodes = placements[index], .eager_percent = 100});
    REQUIRE_THAT(rounds_for(communicator, {{simx_bcast, 4}, {simx_reduce, 4}}, 32), <=, 4);
}

// The report reads the clock for each poll of a call, and each reading takes a microsecond here.
TESTS(overlap, parked_calls_cost_a_progress_nothing, 2) {
    Machine machine(2, {.report = true});
    machine.watches = true;
    Communicator communicator(machine, {{0, index}});
    run(communicator, {simx_barrier});
    Batch batch(communicator, {{simx_bcast}}, 500);
    batch.start(1);
    machine.step(machine[1]);
    const uint64_t before = simx_host_nanoseconds();
    for (int step = 0; step < 100; ++step) machine.step(machine[1]);
    const uint64_t polls = (simx_host_nanoseconds() - before) / 1000 - 1;
    REQUIRE(polls >= 100 && polls <= 200, polls, " polls");
    batch.start(0);
    batch.finish();
}

TEST(overlap, a_short_call_passes_a_long_one) {
    for (const simx_collective collective : {simx_bcast, simx_allreduce}) {
        auto [machine, communicator] = Couple();
        machine.lock_step = true;
        Batch batch(communicator, {{collective, 12 * KiB, KiB}, {collective}});
        for (const int member : {0, 1}) batch.start(member);
        communicator.settle(idle, [&] { return batch[1].finished(); });
        REQUIRE(batch[0].outcome(0) == SIMX_PENDING && batch[0].outcome(1) == SIMX_PENDING);
        batch.finish();
    }
}

TEST(overlap, calls_beyond_the_ring_need_nothing_more_of_their_writer) {
    auto [machine, communicator] = Couple();
    for (int lap = 0; lap < 3; ++lap) {
        Batch batch(communicator, {{simx_bcast}, {simx_bcast}, {simx_bcast, 200}}, 150);
        batch.start(0);
        batch.start(1);
        REQUIRE(batch.finish_alone(1));
        batch.finish();
    }
    REQUIRE_THAT(machine[0].messages.load(), ==, 0);
}

TEST(overlap, calls_beyond_the_spills_wait_for_room) {
    auto [machine, communicator] = Couple();
    Batch batch(communicator, {{simx_bcast}}, simx::Channel::most_spills + 200);
    batch.start(0);
    batch.start(1);
    REQUIRE(!batch.finish_alone(1));
    batch.finish();
}

// The reader stashes the broadcasts while it waits in a barrier that the writer has yet to enter.
TEST(overlap, a_congested_stash_holds_the_writer_up) {
    auto [machine, communicator] = Couple();
    Communicator other(machine, {one_node(2)});
    Batch barrier(other, {{simx_barrier}});
    Trial bcast(communicator, {simx_bcast});
    bcast.fill();
    barrier.start(1);

    int started[2] = {};
    const auto repeat = [&](int member, int times) {
        if (started[member] == times || bcast.outcome(member) != SIMX_SUCCESS) return false;
        ++started[member];
        bcast.start(member);
        return true;
    };
    constexpr int calls = 1500;
    machine.settle(
        {&machine[0], &machine[1]}, [&](int member) { return member == 0 && repeat(0, calls); }, [] { return false; });
    REQUIRE(started[0] > 1000 && started[0] < 1100, started[0], " calls");

    communicator.settle([&](int member) { return repeat(member, calls); },
                        [&] { return started[0] + started[1] == 2 * calls && bcast.finished(); });
    bcast.verify();
    REQUIRE_THAT(machine.messages_for([&] { bcast.run(20); }), ==, 0);
    barrier.start(0);
    barrier.finish();
}

// The root leaves at any moment. It is back for the next call, in which it may have been advised to make offers.
TESTS(overlap, readers_finish_while_the_root_is_away, 2) {
    const int ranks = 2 + index;
    Machine machine(ranks, {.pool_limit = MiB});
    machine.meet_all();
    Communicator communicator(machine,
                              {.nodes = one_node(ranks), .forced = {algorithm_named(simx_bcast, "flat"), 0, 0}});
    Batch batch(communicator, {{simx_bcast, 1500, KiB}});
    for (int call = 0; call < 30; ++call) {
        batch[0].fill();
        for (const int member : dice.permutation(ranks)) batch.start(member);
        for (int steps = call % 3 * dice.below(8); steps > 0; --steps) machine.step(machine[dice.below(ranks)]);
        for (int reader = 1; reader < ranks; ++reader) REQUIRE(batch.finish_alone(reader), "call ", call);
        batch.finish();
    }
    REQUIRE_THAT(machine[1].reads.load(), >, 0);
}

TEST(overlap, a_reader_that_may_not_fetch_waits_for_the_root) {
    auto [machine, communicator] = Couple();
    machine[1].may_read = false;
    Batch batch(communicator, {{simx_bcast, 3 * KiB, KiB}});
    for (const int member : {0, 1}) batch.start(member);
    REQUIRE(!batch.finish_alone(1));
    batch.finish();
    REQUIRE_THAT(machine[1].refusals.load(), ==, 1);
}

TEST(overlap, a_send_does_not_wait_for_the_fragments_of_later_calls) {
    auto [machine, communicator] = Couple();
    Batch first(communicator, {{simx_bcast, 3 * KiB, KiB}}), later(communicator, {{simx_bcast}}, 40);
    for (const int member : {0, 1}) first.start(member);
    REQUIRE(first.finish_alone(1) && !first.has_ended(0));
    later.start(0);
    REQUIRE(first.finish_alone(0));
    later.start(1);
    first.finish();
    later.finish();
}

TEST(overlap, a_lazy_start_leaves_only_long_calls_to_progress) {
    auto [machine, communicator] = Couple();
    simx_start_lazily(machine[0].core);
    Batch lazy(communicator, {{simx_bcast, 200, KiB}}), prompt(communicator, {{simx_bcast}});
    lazy.start(0);
    REQUIRE_THAT(machine[0].counter(SIMX_MESSAGES), ==, 0);
    prompt.start(0);
    REQUIRE(prompt.has_ended(0));
    for (Batch* batch : {&lazy, &prompt}) batch->start(1);
    for (Batch* batch : {&lazy, &prompt}) batch->finish();
}
