// Many calls: pending at once, behind a slow rank, and beyond the range of every counter and tag.
#include <numeric>
#include "support/placements.h"
#include "support/trial.h"

using namespace unit;

namespace {

// Each member starts the trials at its own pace, in the order that it is given, and never waits in between.
void start_all(Communicator& communicator, std::deque<Trial>& trials, const std::function<std::vector<int>()>& order) {
    std::vector<std::vector<int>> unstarted(communicator.size());
    std::ranges::generate(unstarted, order);
    for (Trial& trial : trials) trial.fill();
    communicator.settle(
        [&](int member) {
            std::vector<int>& own = unstarted[member];
            for (int burst = dice.pick({1, 5, 100}); burst > 0 && !own.empty(); --burst, own.erase(own.begin()))
                trials[own.front()].start(member);
            return !own.empty();
        },
        [&] {
            return std::ranges::all_of(unstarted, &std::vector<int>::empty) &&
                   std::ranges::all_of(trials, &Trial::finished);
        });
    for (Trial& trial : trials) trial.verify();
}

std::vector<int> in_order(size_t count) {
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    return order;
}

const std::vector<int> placements[] = {{0, 0, 0, 0}, {0, 1, 2, 3}, {0, 1, 0, 0, 1}};
constexpr int fewest_tags = 32767; // that MPI allows
constexpr int tags_for_256_requests = 512;

} // namespace

TESTS(long_runs, hundreds_of_nonblocking_calls_are_pending, 3) {
    Machine machine(5);
    Communicator communicator(machine, {.nodes = placements[index], .overtaking = true, .tags = fewest_tags});
    std::deque<Trial> trials = random_trials(communicator, 300, {Form::nonblocking});
    start_all(communicator, trials, [&] { return in_order(trials.size()); });
}

TESTS(long_runs, persistent_calls_start_in_any_order, 3) {
    Machine machine(5);
    Communicator communicator(machine, {.nodes = placements[index], .overtaking = true, .tags = fewest_tags});
    std::deque<Trial> trials = random_trials(communicator, 60, {Form::persistent});
    for (int round = 0; round < 3; ++round) {
        for (Trial& trial : trials)
            for (int member = 0; round == 0 && member < communicator.size(); ++member) trial.prepare(member);
        start_all(communicator, trials, [&] { return dice.permutation(int(trials.size())); });
        trials.pop_front();
    }
}

// The others repeat a call for as long as they can before the slow rank makes its first.
TESTS(long_runs, nothing_piles_up_behind_a_slow_rank, 3) {
    constexpr int calls = 300, most_per_sender = 40;
    for (const simx_collective collective : {simx_bcast, simx_scatter, simx_gather, simx_reduce, simx_scan}) {
        const int ranks = int(placements[index].size()), slow = ranks - 1;
        Machine machine(ranks);
        Communicator communicator(machine, {.nodes = placements[index], .eager_percent = 100});
        const bool from_root = collective == simx_bcast || collective == simx_scatter;
        Trial trial(communicator,
                    {.collective = collective, .count = dice.pick<size_t>({1, 200}), .root = from_root ? 0 : slow});
        trial.run();

        std::vector<int> left(ranks, calls);
        const auto repeat = [&](int member) {
            if (left[member] == 0 || trial.outcome(member) != SIMX_SUCCESS) return false;
            --left[member];
            trial.start(member);
            return true;
        };
        const auto all_done = [&] { return std::ranges::count(left, 0) == ranks && trial.finished(); };
        std::vector<Process*> others(slow);
        for (int rank = 0; rank < slow; ++rank) others[rank] = &machine[rank];
        machine.settle(others, repeat, all_done);
        communicator.settle(repeat, all_done);
        trial.verify();

        REQUIRE_THAT(machine.most([](Process& process) { return process.backlog.peak.load(); }), <=,
                     most_per_sender * slow);
        REQUIRE_THAT(machine.most([](Process& process) { return process.ledger.bytes.peak - process.idle_bytes; }), <,
                     64 * KiB);
        REQUIRE_THAT(machine.most([](Process& process) { return process.reserved(); }), <=, 512 * KiB);
    }
}

// A channel's position starts 256 short of wrapping, and the tags of a sequence repeat after 128 calls.
TEST(long_runs, counters_and_tags_wrap) {
    for (const bool shared_memory : {false, true}) {
        Machine machine(3);
        Communicator communicator(machine, {.nodes = one_node(3),
                                            .shared_memory = shared_memory,
                                            .overtaking = true,
                                            .tags = fewest_tags,
                                            .forced = {algorithm_named(simx_bcast, "ompi_pipeline"), 8, 0}});
        for (const Form form : {Form::nonblocking, Form::persistent}) run(communicator, {simx_bcast, 10}, form, 140);
    }
}

// The first request's message stays in flight while the tags of the later ones go round twice.
TEST(long_runs, persistent_requests_outnumber_the_tags) {
    Machine machine(2);
    Communicator communicator(machine, {.nodes = {0, 1}, .tags = tags_for_256_requests});
    std::deque<Trial> trials;
    while (trials.size() < 500) trials.emplace_back(communicator, Spec{simx_bcast}, Form::persistent).fill();
    Trial& lasting = trials.front();
    // An earlier call has found the placement, so the root can go ahead alone.
    run(communicator, {simx_barrier}, Form::blocking);
    machine.on_threads(2, [&](int member) {
        member == 0 ? lasting.start(member) : lasting.prepare(member);
        for (size_t i = 1; i < trials.size(); ++i) {
            trials[i].start(member);
            trials[i].wait(member);
            trials[i].release(member);
        }
        if (member == 1) lasting.start(member);
        lasting.wait(member);
    });
    for (Trial& trial : trials) trial.verify();
}

TEST(long_runs, too_many_persistent_requests_are_an_error_on_all_ranks) {
    Machine machine(2);
    Communicator communicator(machine, {.nodes = {0, 1}, .tags = tags_for_256_requests});
    std::deque<Trial> trials;
    while (trials.size() < 300) trials.emplace_back(communicator, Spec{simx_bcast}, Form::persistent);
    machine.on_threads(2, [&](int member) {
        for (Trial& trial : trials) trial.prepare(member);
    });
    for (Trial& trial : trials) REQUIRE_THAT(trial.outcome(0), ==, trial.outcome(1));
    REQUIRE_THAT(trials[150].outcome(0), ==, SIMX_SUCCESS);
    REQUIRE_THAT(trials.back().outcome(0), ==, SIMX_ERROR_MEMORY);

    trials.pop_front();
    machine.on_threads(2, [&](int member) { trials.back().prepare(member); });
    trials.back().run();
}
