// Calls that move no data on some ranks, or on all, must leave the ranks in step.
#include <unistd.h>

#include <algorithm>

#include "directed.hpp"

namespace mpi_test {
namespace {

// Some ranks pass no elements of a real type, and the others some elements of a type without data.
TEST(arguments, empty_transfers_spelt_differently) {
    MPI_Datatype empty;
    MPI_Type_contiguous(0, MPI_INT, &empty);
    MPI_Type_commit(&empty);
    cold_and_warm([&](const Communicator& comm) {
        Dice dice(comm.rank);
        const auto spell = [&](int* buffer, std::vector<int>& counts, std::vector<MPI_Datatype>& types) {
            const bool no_elements = dice.one_in(2);
            counts.assign(comm.size, no_elements ? 0 : 3);
            types.assign(comm.size, no_elements ? MPI_INT : empty);
            return Side{buffer, counts[0], types[0], counts.data(), counts.data(), nullptr, types.data()};
        };
        for (const Recipe& recipe : every_call()) {
            if (recipe.collective.is_reduction()) continue;
            int input[2] = {1, 1};
            int untouched[2] = {2, 2};
            std::vector<int> counts[2];
            std::vector<MPI_Datatype> types[2];
            const Arguments arguments{spell(input, counts[0], types[0]), spell(untouched, counts[1], types[1]),
                                      MPI_OP_NULL, static_cast<int>(recipe.seed % comm.size), comm.handle};
            Call(recipe.collective, recipe.form, arguments).run();
            EXPECT(untouched[0] == 2 && untouched[1] == 2, "an empty %s wrote data", recipe.collective.name);
            CheckedCall(recipe, comm).run();
        }
    });
    MPI_Type_free(&empty);
}

// Open MPI returns early from a call with count 0, so such a bystander never reaches the component.
TEST(arguments, bystanders_with_count_zero) {
    for (uint64_t seed = 0; seed < 4 && size_of(MPI_COMM_WORLD) > 1; ++seed) {
        Dice dice(seed);
        const auto comm = draw_intercommunicator(dice);
        for (const Recipe& recipe : every_call()) {
            if (!recipe.collective.has_root() || recipe.collective.blocks != Blocks::regular) continue;
            Recipe rooted{recipe.collective, recipe.form, dice.next(), recipe.bytes};
            rooted.bystanders_pass_zero = true;
            CheckedCall(rooted, *comm).run(3);
            CheckedCall({collective_named("allgather"), recipe.form, dice.next(), 32}, *comm).run();
        }
    }
}

// While a group's first rank waits for a late one, others have sent it their parts of calls of other lengths.
TEST(arguments, reduces_between_groups_differ_in_length) {
    const int rank = rank_in(MPI_COMM_WORLD), size = size_of(MPI_COMM_WORLD);
    if (size == 1) return;
    MPI_Comm group, both;
    MPI_Comm_split(MPI_COMM_WORLD, rank > 0, 0, &group);
    MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, rank > 0 ? 0 : 1, 0, &both);
    const Communicator owners[] = {Communicator(group), Communicator(both)};
    if (rank == 2) usleep(100'000);
    for (const int count : {1, 100, 10, 20'000}) {
        std::vector<int> ones(count, 1), sums(count);
        MPI_Reduce(ones.data(), sums.data(), count, MPI_INT, MPI_SUM, rank > 0 ? 0 : MPI_ROOT, both);
        EXPECT(rank > 0 || std::ranges::count(sums, size - 1) == count, "a sum of %d ints is wrong", count);
    }
}

// Requests with different roots, and so different bystanders, are all active at once.
TEST(arguments, persistent_reduces_that_bystanders_skip) {
    if (size_of(MPI_COMM_WORLD) == 1) return;
    Dice dice(1);
    Dice own(rank_in(MPI_COMM_WORLD));
    const auto comm = draw_intercommunicator(dice);
    std::vector<std::unique_ptr<CheckedCall>> calls(150);
    for (int round = 0; round < 3; ++round) {
        for (auto& call : calls) {
            if (call && dice.one_in(2)) continue;
            Recipe recipe{collective_named(dice.one_in(8) ? "allreduce" : "reduce"), Form::persistent, dice.next(), 64};
            recipe.bystanders_pass_zero = dice.one_in(2) && recipe.collective.has_root();
            call = std::make_unique<CheckedCall>(recipe, *comm);
        }
        for (const int i : own.permutation(calls.size())) calls[i]->start();
        for (const auto& call : calls) call->finish();
    }
}

} // namespace
} // namespace mpi_test
