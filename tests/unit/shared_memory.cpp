// Whatever the system refuses, calls succeed quietly by a slower path, and the fast one returns when it can.
#include <cstdio>

#include "support/placements.h"
#include "support/trial.h"

using namespace unit;

namespace {

constexpr size_t long_block = 300; // in KiB, and worth a direct copy

// Repeats a call until the advisor has had peers copy from each other.
void run_until(Trial& trial, const std::function<bool()>& done) {
    for (int runs = 0; !done(); ++runs) {
        REQUIRE(runs < 100, "no direct copy was tried");
        trial.run();
    }
}

} // namespace

TEST(shared_memory, serves_every_form_from_the_first_call) {
    for (const Form form : {Form::blocking, Form::nonblocking, Form::persistent}) {
        Machine machine(3);
        machine.meet_all();
        Communicator communicator(machine, {one_node(3)});
        for (const simx_collective collective :
             {simx_allreduce, simx_bcast, simx_allgather, simx_alltoall, simx_barrier}) {
            Trial trial(communicator, {collective, 1000}, form);
            REQUIRE_THAT(machine.messages_for([&] { trial.run(); }), ==, 0);
        }
    }
}

TEST(shared_memory, is_not_mapped_for_idle_communicators_or_between_nodes) {
    Machine machine(4);
    const int64_t own_pools = machine.sum(&Process::mapped);
    Communicator unused(machine, {one_node(4)}), distant(machine, {spread(Spread::node_each, 4)});
    run(distant, {simx_allreduce}, Form::persistent, 8);
    REQUIRE_THAT(machine.sum(&Process::mapped), ==, own_pools);
    REQUIRE_THAT(machine.sum(&Process::reserved), ==, 0);
}

TEST(shared_memory, any_limit_holds) {
    for (const size_t limit : {size_t{0}, 4 * KiB, 24 * KiB, 100 * KiB, 300 * KiB}) {
        Machine machine(3, {.pool_limit = limit});
        Communicator communicator(machine, {one_node(3)});
        for (const size_t bytes : {size_t{100}, 3 * KiB, 70 * KiB}) run_every_collective(communicator, bytes);
        REQUIRE_THAT(machine.most(&Process::reserved), <=, limit);
        if (limit == 0) REQUIRE_THAT(machine.total(SIMX_SHARED_MESSAGES), ==, 0);
        if (limit >= 100 * KiB) REQUIRE_THAT(machine.total(SIMX_SHARED_MESSAGES), >, 0);
    }
}

TEST(shared_memory, serves_any_number_of_requests) {
    Machine machine(2, {.pool_limit = 256 * KiB});
    Communicator communicator(machine, {one_node(2)});
    machine.meet_all();
    std::deque<Trial> requests;
    const auto add = [&] { requests.emplace_back(communicator, Spec{simx_allreduce, 100}, Form::persistent).run(); };
    while (requests.size() < 300) REQUIRE_THAT(machine.messages_for(add), ==, 0);
}

// All stay alive. In a quick run those after the first are only made, since each call has 16,256 blocks.
TEST(shared_memory, serves_the_hundredth_alltoall_on_a_full_node) {
    Machine machine(128);
    const Spec alltoall{simx_alltoall, 72}; // too long for a slot
    const auto check_share = [&](Trial& trial, const char* what) {
        const uint64_t all = machine.total(SIMX_MESSAGES), shared = machine.total(SIMX_SHARED_MESSAGES);
        trial.run();
        const uint64_t percent =
            100 * (machine.total(SIMX_SHARED_MESSAGES) - shared) / (machine.total(SIMX_MESSAGES) - all);
        std::puts(text("The hundredth ", what, " sends ", percent, "% through shared memory.").c_str());
        std::fflush(stdout);
        REQUIRE_THAT(percent, >=, 95);
    };

    std::deque<Communicator> communicators;
    for (int made = 1; made <= 100; ++made) {
        communicators.emplace_back(machine, Communicator::Options{one_node(128)});
        if (made == 1 || (made < 100 && is_thorough())) run(communicators.back(), alltoall);
    }
    Trial call(communicators.back(), alltoall);
    check_share(call, "communicator");

    std::deque<Trial> requests;
    for (int made = 1; made <= 100; ++made) {
        const bool runs = made == 100 || is_thorough();
        Trial& request =
            requests.emplace_back(communicators.back(), runs ? alltoall : Spec{simx_bcast}, Form::persistent);
        for (int member = 0; member < 128; ++member) request.prepare(member);
        if (made < 100 && runs) request.run();
    }
    check_share(requests.back(), "request");
}

TEST(shared_memory, recovers_after_a_burst) {
    Machine machine(2, {.pool_limit = MiB});
    machine.meet_all();
    Communicator communicator(machine, {one_node(2)});
    Batch burst(communicator, {{simx_bcast, 200}}, 400);
    REQUIRE_THAT(machine.messages_for([&] { burst.start(0); }), >, 0);
    burst.start(1);
    burst.finish();
    for (const size_t count : {1, 200, 3000, 20'000})
        REQUIRE_THAT(machine.messages_for([&] { run(communicator, {simx_bcast, count}); }), ==, 0);
}

TEST(shared_memory, long_messages_return_to_the_pool_with_its_pages) {
    Machine machine(3);
    Communicator communicator(machine, {one_node(3)});
    run(communicator, {simx_barrier});
    Trial trial(communicator, {simx_bcast, 256, KiB});
    const auto run_root_first = [&] {
        trial.fill();
        trial.start(0);
        for (int step = 0; step < 50; ++step) machine.step(machine[0]);
        trial.start(1);
        trial.start(2);
        communicator.settle(idle, [&] { return trial.finished(); });
        trial.verify();
    };
    machine[0].may_reserve = false;
    REQUIRE_THAT(machine.messages_for(run_root_first), >, 0);
    machine[0].may_reserve = true;
    REQUIRE_THAT(machine.messages_for(run_root_first), ==, 0);
}

TEST(shared_memory, a_small_pool_carries_long_messages_in_short_fragments) {
    Machine machine(2, {.pool_limit = 500 * KiB}); // its share for the largest cells holds none
    Communicator communicator(machine, {one_node(2)});
    Trial trial(communicator, {simx_alltoall, 100, KiB}, Form::persistent);
    trial.run();
    REQUIRE_THAT(machine.messages_for([&] { trial.run(); }), ==, 0);
}

TEST(shared_memory, is_reused_by_later_communicators) {
    Machine machine(3, {.pool_limit = MiB});
    machine.meet_all();
    const int64_t mapped = machine.sum(&Process::mapped);
    for (int made = 0; made < 150; ++made) {
        Communicator communicator(machine, {one_node(3)});
        Trial trial(communicator, {simx_allgather, dice.pick<size_t>({1, 200, 1000})}, Form::persistent);
        REQUIRE_THAT(machine.messages_for([&] { trial.run(); }), ==, 0);
    }
    REQUIRE_THAT(machine.sum(&Process::mapped), ==, mapped);
}

TEST(shared_memory, one_rank_is_refused) {
    for (const auto permission :
         {&Process::may_create, &Process::may_reserve, &Process::may_attach, &Process::may_be_attached}) {
        const int outcast = dice.below(4);
        Machine machine(4, {.prepare = [&](Process& process) { process.*permission = process.number != outcast; }});
        Communicator communicator(machine, {one_node(4)});
        run_every_collective(communicator, 40 * KiB, Form::persistent);
        for (const size_t bytes : {8 * KiB, size_t{8}}) run_every_collective(communicator, bytes);
        for (int rank = 0; rank < 4; ++rank) {
            REQUIRE_THAT(machine[rank].counter(SIMX_SHARED_MESSAGES) == 0, ==,
                         rank == outcast && permission != &Process::may_be_attached);
            REQUIRE(machine[rank].said.empty(), machine[rank].said);
        }
    }
}

// Each pair settles on its own way in each direction, while calls are pending on both sides.
TEST(shared_memory, any_ranks_are_refused_each_others_pools) {
    for (int round = 0; round < 8; ++round) {
        Machine machine(4, {.prepare = [](Process& process) {
                            process.may_attach = !dice.one_in(3);
                            process.may_be_attached = !dice.one_in(3);
                        }});
        Communicator communicator(machine, {one_node(4)});
        for (int pass = 0; pass < 2; ++pass) {
            Batch batch(communicator, {{simx_alltoall}, {simx_bcast, 200, KiB}, {simx_allreduce, 1000}}, 2);
            for (const int member : dice.permutation(4)) batch.start(member);
            batch.finish();
            // A later permission changes nothing that has been settled.
            for (int rank = 0; rank < 4; ++rank) machine[rank].may_attach = machine[rank].may_be_attached = true;
        }
    }
}

// Reading, writing or both are refused on one rank, from the start or once they are in use.
TESTS(shared_memory, direct_copies_are_refused, 6) {
    const bool later = index >= 3, reading = index % 3 != 0, writing = index % 3 != 1;
    Machine machine(2);
    machine.overlaps_copies = true;
    Communicator communicator(machine, {one_node(2)});
    Trial bcast(communicator, {simx_bcast, long_block, KiB}), alltoall(communicator, {simx_alltoall, long_block, KiB});
    Process& refused = machine[reading ? 1 : 0];
    if (later) run_until(bcast, [&] { return machine[1].reads > 20 && machine[0].writes > 20; });
    refused.may_read = !reading;
    refused.may_write = !writing;
    run_until(bcast, [&] { return refused.refusals > 0; });
    for (int round = 0; round < 15; ++round) {
        bcast.run();
        alltoall.run();
    }
    REQUIRE_THAT(refused.refusals.load(), <=, 2);
    REQUIRE(machine[0].said.empty() && machine[1].said.empty());
}

TEST(shared_memory, direct_copies_are_dropped_where_they_are_slow) {
    Machine machine(2);
    machine.direct_nanoseconds = 1'000'000;
    Communicator communicator(machine, {one_node(2)});
    Trial trial(communicator, {simx_bcast, long_block, KiB}, Form::persistent);
    run_until(trial, [&] { return machine[1].reads > 0; });
    trial.run(20);
    const int tried = machine[1].reads;
    trial.run(20);
    REQUIRE_THAT(machine[1].reads.load(), ==, tried);
}

TEST(shared_memory, few_read_one_process_at_once) {
    Machine machine(10);
    Communicator communicator(machine, {one_node(10)});
    Trial trial(communicator, {simx_scatter, long_block, KiB}, Form::persistent);
    run_until(trial, [&] { return machine.sum([](Process& process) { return process.reads.load(); }) > 100; });
    REQUIRE_THAT(machine[0].most_readers, <=, 4);
}

// A device's address is one that the processor cannot reach, so touching it ends the test.
TEST(shared_memory, device_memory_is_staged) {
    Machine machine(3);
    for (int rank = 0; rank < 3; ++rank) simx_process_expect_devices(machine[rank].core, SIMX_KNOWN_DEVICES, true);
    Communicator communicator(machine, {one_node(3)});
    Trial eager_to_copy(communicator, {simx_alltoall, long_block, KiB});
    run_until(eager_to_copy, [&] { return machine[1].reads > 20; });
    for (const simx_collective collective : all_collectives()) {
        for (const size_t bytes : {size_t{8}, 2 * KiB, long_block * KiB}) {
            Spec spec = random_spec(communicator, collective, bytes);
            spec.kinds = {Datatype::device};
            spec.skewed = false;
            if (!reduces(collective)) spec.kinds.push_back(Datatype::dense);
            run(communicator, spec);
        }
    }
}
