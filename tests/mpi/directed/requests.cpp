// Nonblocking and persistent calls: their order, and the lifetime of what they use.
#include <list>

#include "directed.hpp"

namespace mpi_test {
namespace {

using Calls = std::vector<std::unique_ptr<CheckedCall>>;

Recipe draw_recipe(Form form, Dice& dice) {
    const auto collectives = collectives_without_topology();
    return {collectives[dice.below(collectives.size())], form, dice.next(), dice.one_in(16) ? 40'000U : 100U};
}

void finish_in_any_order(const Calls& calls, Dice& dice) {
    for (const int i : dice.permutation(calls.size())) calls[i]->finish();
}

void check_many_pending(const Communicator& comm) {
    Dice dice(1);
    Calls pending;
    while (pending.size() < 400) {
        pending.push_back(std::make_unique<CheckedCall>(draw_recipe(Form::nonblocking, dice), comm));
        pending.back()->start();
        if (dice.one_in(8)) CheckedCall(draw_recipe(Form::blocking, dice), comm).run();
    }
    Dice own(comm.rank);
    finish_in_any_order(pending, own);
}

TEST(requests, hundreds_pending_among_blocking_calls) {
    cold_and_warm(check_many_pending);
}

TEST(requests, messages_may_overtake) {
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_assert_allow_overtaking", "true");
    MPI_Comm handle;
    MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, &handle);
    MPI_Info_free(&info);
    const Communicator comm(handle, "a communicator that allows overtaking");
    check_many_pending(comm);
    check_every_call(comm);
}

TEST(requests, persistent_requests_start_in_any_order) {
    const auto comm = duplicate_world();
    Dice dice(2);
    Dice own(comm->rank);
    Calls calls(24);
    for (int round = 0; round < 2 * warm_calls; ++round) {
        // A few requests give way to new ones, and ranks free the old ones at different moments.
        Calls retired;
        for (auto& call : calls)
            if (!call || dice.one_in(100))
                retired.push_back(
                    std::exchange(call, std::make_unique<CheckedCall>(draw_recipe(Form::persistent, dice), *comm)));
        if (own.one_in(2)) retired.clear();
        for (const int i : own.permutation(calls.size())) calls[i]->start();
        finish_in_any_order(calls, own);
    }
}

TEST(requests, communicators_have_their_own_order) {
    const CommunicatorPointer comms[] = {duplicate_world(), duplicate_world(), duplicate_world()};
    Dice dice(3);
    Dice own(comms[0]->rank);
    for (int round = 0; round < 2 * warm_calls; ++round) {
        Calls calls;
        for (const auto& comm : comms)
            calls.push_back(std::make_unique<CheckedCall>(draw_recipe(Form::nonblocking, dice), *comm));
        for (const int i : own.permutation(calls.size())) calls[i]->start();
        finish_in_any_order(calls, own);
    }
}

void free_handles_early(const Recipe& recipe, Communicator& comm) {
    CheckedCall call(recipe, comm);
    if (recipe.form == Form::nonblocking) call.start();
    call.free_handles();
    comm.free_handle();

    // New objects take over whatever memory was released too soon.
    Dice dice(recipe.seed);
    std::list<Layout> decoys;
    while (decoys.size() < 8) decoys.emplace_back(Signature{MPI_CHAR}, 5, 1, dice);

    if (recipe.form == Form::nonblocking)
        call.finish();
    else
        call.run(recipe.bytes < 1000 ? warm_calls : 2);
}

TEST(requests, handles_freed_while_in_use) {
    const Operation operation = user_operation({MPI_INT, MPI_CHAR}, false);
    Dice dice(4);
    for (Recipe recipe : every_call(request_forms)) {
        recipe.operation = &operation;
        const bool inter = dice.one_in(4) && !recipe.collective.is_prefix() && size_of(MPI_COMM_WORLD) > 1;
        const auto comm = inter ? draw_intercommunicator(dice) : duplicate_world();
        if (dice.one_in(2)) warm_up(*comm);
        free_handles_early(recipe, *comm);
    }
}

} // namespace
} // namespace mpi_test
