// Erroneous programs send what nobody asks for. That is reported where it can be, and later calls are right.
#include "support/placements.h"
#include "support/trial.h"

using namespace unit;

namespace {

const std::vector<int> placements[] = {{0, 0, 0}, {0, 1, 2}, {0, 0, 1, 1}};

// Nothing but the engine's slow paths may free a rank here.
struct Scene {
    explicit Scene(const std::vector<int>& nodes, simx_forced forced = {})
        : machine(int(nodes.size())), communicator(machine, {.nodes = nodes, .forced = forced}) {
        machine.patience = Machine::until_probing;
        communicator.has_strays = true;
    }

    Machine machine;
    Communicator communicator;
};

// Each rank makes the erroneous call, the same call with the right lengths, and a barrier. There it may have to get rid
// of what still holds up another. The short member is told, and any other rank that claims success is right.
void err_and_go_on(Communicator& communicator, const Spec& erroneous) {
    Spec sound = erroneous;
    sound.short_member = -1;
    Batch calls(communicator, {erroneous, sound, {simx_barrier}});
    calls[0].fill(); // so that a failure names this one
    std::vector<size_t> started(communicator.size(), 0);
    communicator.settle(
        [&](int member) {
            if (started[member] == calls.size() || !calls.has_ended(member)) return false;
            calls[started[member]++].start(member);
            return true;
        },
        [&] { return std::ranges::min(started) == calls.size() && calls.back().finished(); });

    REQUIRE_THAT(calls[0].outcome(erroneous.short_member), ==, SIMX_ERROR_TRUNCATED);
    for (int rank = 0; rank < communicator.size(); ++rank) {
        // The others cannot tell that an operand is short, since a send may be shorter than its receive.
        if (calls[0].outcome(rank) == SIMX_SUCCESS && !reduces(erroneous.collective))
            calls[0].verify_buffers(rank);
        else
            calls[0].verify_bounds(rank);
    }
    calls[1].verify();
    calls[2].verify();
}

} // namespace

// Open MPI turns away a rank that has nothing to send.
TESTS(strays, of_a_skipped_neighbor_call, 3) {
    auto [machine, communicator] = Scene(placements[index]);
    for (const size_t count : {1, 300, 40'000}) {
        run(communicator, {simx_barrier}, Form::blocking);
        Trial skipped(communicator, {.collective = simx_neighbor_allgather, .count = count, .star = true},
                      Form::blocking);
        Trial bcast(communicator, {simx_bcast, count}, Form::blocking);
        Trial later(communicator, {.collective = simx_neighbor_allgather, .count = count, .star = true},
                    Form::blocking);
        for (Trial* trial : {&skipped, &bcast, &later}) trial->fill();
        machine.on_threads(communicator.size(), [&](int member) {
            if (member == 0) skipped.start(member);
            bcast.start(member);
            later.start(member);
        });
        bcast.verify();
        later.verify();
    }
}

TESTS(strays, of_a_gatherv_whose_root_expects_nothing, 3) {
    for (const int algorithm : algorithms_of(simx_gatherv)) {
        auto [machine, communicator] = Scene(placements[index], {algorithm, 0, 0});
        for (const size_t count : {1, 300, 40'000})
            err_and_go_on(communicator,
                          {.collective = simx_gatherv, .count = count, .short_member = 0, .missing = count});
    }
}

// The root's length is a whole number of segments, so no single message is too long.
TESTS(strays, of_a_reduce_of_twice_the_roots_length, 3) {
    for (const int algorithm : algorithms_of(simx_reduce)) {
        if (algorithm == SIMX_AUTO) continue; // the ranks might choose differently
        auto [machine, communicator] = Scene(placements[index], {algorithm, 0, 0});
        for (const size_t count : {size_t{8}, 8 * KiB, 64 * KiB})
            err_and_go_on(communicator,
                          {.collective = simx_reduce, .count = count, .short_member = 0, .missing = count / 2});
    }
}

// There are more of them than a generation can count, and their cells would fill the pool.
TEST(strays, of_earlier_communicators_with_the_same_id) {
    Machine machine(2, {.pool_limit = 256 * KiB});
    machine.meet_all();
    for (int made = 0; made < 300; ++made) {
        Communicator communicator(machine, {one_node(2)});
        REQUIRE_THAT(communicator[0].group.id, ==, 0);
        Batch bcast(communicator, {{simx_bcast, 200}});
        bcast.start(0);
        if (made % 3 == 0) {
            REQUIRE(bcast.has_ended(0));
            continue;
        }
        bcast.start(1);
        bcast.finish();
        machine.step(machine[1]);
    }
    REQUIRE_THAT(machine[0].messages.load(), ==, 0);
}

// The short member of a reduction is one that gets an operand before it gives any, since sending less is not detected.
TESTS(strays, every_algorithm_reports_truncation, int{simx_neighbor_allgather}) {
    const auto collective = simx_collective(index);
    if (collective == simx_barrier) return;
    const bool from_root = collective == simx_bcast || collective == simx_scatter || collective == simx_scatterv;
    const bool scans = collective == simx_scan || collective == simx_exscan;
    for (const int algorithm : algorithms_of(collective)) {
        if (algorithm == SIMX_AUTO) continue;
        for (const size_t count : {24, 6000}) {
            if (count > 24 && !is_thorough() && collective != simx_alltoall && !dice.one_in(3)) continue;
            const int ranks = dice.between(3, 6), member = scans                 ? ranks - 1
                                                           : reduces(collective) ? 0
                                                                                 : dice.below(ranks);
            const int segment = collective == simx_alltoall && count > 24 ? 16'000 : 0;
            auto [machine, communicator] =
                Scene(spread(dice.pick({Spread::one_node, Spread::even}), ranks, 2), {algorithm, segment, 0});
            err_and_go_on(communicator, {.collective = collective,
                                         .count = count,
                                         .root = (member + from_root) % ranks,
                                         .short_member = member,
                                         .missing = dice.pick({size_t{1}, count / 2})});
        }
    }
}
