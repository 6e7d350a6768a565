// Ranks that really run at once. `make check-threads` has the thread sanitizer watch these.
#include <thread>

#include "support/placements.h"
#include "support/trial.h"

using namespace unit;

namespace {

// Every member of every communicator gets a thread, which goes through the trials with nothing to hold it in step.
void race(Machine& machine, const std::vector<std::deque<Trial>*>& lists) {
    for (std::deque<Trial>* trials : lists)
        for (Trial& trial : *trials) trial.fill();
    machine.on_threads(int(lists.size()) * machine.size(), [&](int thread) {
        const int member = thread % machine.size();
        for (Trial& trial : *lists[thread / machine.size()]) {
            trial.start(member);
            trial.wait(member);
            trial.release(member);
        }
    });
    for (std::deque<Trial>* trials : lists)
        for (Trial& trial : *trials) trial.verify();
    REQUIRE_THAT(machine.total(SIMX_SHARED_MESSAGES), >, 0);
}

constexpr std::initializer_list<Form> all_forms{Form::blocking, Form::nonblocking, Form::persistent};

} // namespace

// The small pool has its cells reused at once, and runs out.
TESTS(threads, as_ranks, 4) {
    const int ranks = index < 2 ? 2 + index : 5;
    Machine machine(ranks, {.pool_limit = index % 2 == 0 ? 32 * MiB : 200 * KiB});
    Communicator communicator(machine, {spread(index == 3 ? Spread::round_robin : Spread::one_node, ranks, 3)});
    std::deque<Trial> trials = random_trials(communicator, 150, all_forms);
    race(machine, {&trials});
}

// No lock of the host's orders these ranks, so only simx's own protocols can.
TESTS(threads, through_slots_cells_and_direct_copies, 3) {
    const size_t bytes = std::array{size_t{8}, 3 * KiB, 300 * KiB}[index];
    Machine machine(bytes > 100 * KiB ? 2 : 3);
    Communicator communicator(machine, {one_node(machine.size())});
    std::deque<Trial> trials;
    for (const simx_collective collective : {simx_bcast, simx_alltoall, simx_allreduce})
        for (int call = 0; call < (bytes > 100 * KiB ? 25 : 100); ++call)
            trials.emplace_back(communicator, Spec{collective, bytes / 8}, Form::blocking);
    race(machine, {&trials});
    if (bytes > 100 * KiB) REQUIRE(machine[1].reads > 0 && machine[0].writes > 0);
}

// A process's threads share its pool, its scratch and its progress, so any may advance another's call.
TESTS(threads, on_different_communicators, 2) {
    Machine machine(2 + index, {.pool_limit = index == 0 ? 32 * MiB : 400 * KiB, .threads = true});
    const Communicator::Options options{one_node(machine.size())};
    Communicator first(machine, options), second(machine, options), third(machine, options);
    std::deque<Trial> lists[] = {random_trials(first, 100, all_forms), random_trials(second, 100, all_forms),
                                 random_trials(third, 100, {Form::nonblocking})};
    race(machine, {&lists[0], &lists[1], &lists[2]});
}

// The pool is too small for these, so tickets carry them, and the clock lets a reader fetch after 200 polls.
TESTS(threads, by_tickets, 2) {
    Machine machine(2 + index, {.pool_limit = MiB});
    machine.meet_all();
    Communicator communicator(machine, {one_node(machine.size())});
    Batch batch(communicator, {{simx_bcast, 900, KiB}, {simx_alltoall, 300, KiB}}, 6);
    std::atomic<bool> root_is_away = true;
    machine.on_threads(machine.size(), [&](int member) {
        batch.start(member);
        while (member == 0 && root_is_away.load(std::memory_order_relaxed)) std::this_thread::yield();
        for (Trial& trial : batch) {
            trial.wait(member);
            root_is_away.store(false, std::memory_order_relaxed);
        }
    });
    batch.finish();
    REQUIRE_THAT(machine.sum([](Process& process) { return process.reads.load(); }), >, 0);
}

// Each process has a thread that only starts calls, and one that only makes progress.
TEST(threads, with_a_progress_thread) {
    Machine machine(2, {.threads = true});
    for (const int rank : {0, 1}) simx_start_lazily(machine[rank].core);
    Communicator communicator(machine, {one_node(2)});
    Batch batch(communicator, {{simx_allreduce, 200, KiB}, {simx_bcast}, {simx_bcast, 2500, KiB}, {simx_alltoall}}, 6);
    std::atomic<bool> ended[2] = {};
    machine.on_threads(4, [&](int thread) {
        const int member = thread % 2;
        while (thread >= 2 && !ended[member].load(std::memory_order_relaxed)) simx_host_wait(&machine[member]);
        if (thread >= 2) return;
        for (size_t call = 0; call < batch.size(); ++call) {
            batch[call].start(member);
            while (call % 3 == 2 && !batch.has_ended(member)) std::this_thread::yield();
        }
        ended[member].store(true, std::memory_order_relaxed);
    });
    batch.finish();
}
