// Who may wait for whom. A breach of these rules is a deadlock, which the watchdog reports.
#include <unistd.h>

#include "directed.hpp"
#include "shared_counter.hpp"

namespace mpi_test {
namespace {

constexpr int token_tag = 1;

void await_previous_rank(const Communicator& comm) {
    if (comm.rank > 0) MPI_Recv(nullptr, 0, MPI_INT, comm.rank - 1, token_tag, comm.handle, MPI_STATUS_IGNORE);
}

void release_next_rank(const Communicator& comm) {
    if (comm.rank + 1 < comm.size) MPI_Send(nullptr, 0, MPI_INT, comm.rank + 1, token_tag, comm.handle);
}

// Each rank starts only after the one before it has, from the first use of the communicator onwards.
TEST(progress, starting_never_waits_for_a_peer) {
    for (const Recipe& recipe : every_call(request_forms)) {
        const auto comm = duplicate_world();
        CheckedCall call(recipe, *comm);
        for (int round = 0; round < (recipe.bytes < 1000 ? warm_calls : 1); ++round) {
            await_previous_rank(*comm);
            call.start();
            release_next_rank(*comm);
            call.finish();
        }
    }
}

// A slow root never waits, so its broadcasts alone must let it match a message.
TEST(progress, calls_that_never_wait_advance_other_traffic) {
    const auto comm = duplicate_world();
    if (comm->size < 2) return;
    for (const Form form : all_forms) {
        int value = 0, matched = 0;
        Call bcast("bcast", form, {{&value, 1, MPI_INT}, {&value, 1, MPI_INT}, MPI_OP_NULL, 0, comm->handle});
        for (int round = 0; round < warm_calls; ++round) bcast.run();
        MPI_Request request = MPI_REQUEST_NULL;
        if (comm->rank == 0) MPI_Irecv(nullptr, 0, MPI_INT, 1, token_tag, comm->handle, &request);
        for (int round = 0; round < 400; ++round) {
            if (comm->rank == 0) usleep(200);
            if (comm->rank == 1 && round == 20) MPI_Issend(nullptr, 0, MPI_INT, 0, token_tag, comm->handle, &request);
            if (comm->rank == 1 && round >= 20) MPI_Test(&request, &matched, MPI_STATUS_IGNORE);
            bcast.run();
        }
        EXPECT(comm->rank != 1 || matched, "%s calls starve a message", name_of(form));
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

// Each rank waits in a receive, with its request pending, until the one before it has finished.
TEST(progress, requests_advance_in_other_calls) {
    cold_and_warm([](const Communicator& comm) {
        for (const Recipe& recipe : every_call(request_forms)) {
            CheckedCall call(recipe, comm);
            call.start();
            await_previous_rank(comm);
            call.finish();
            release_next_rank(comm);
        }
    });
}

// The last rank joins only once rank 0, which is already in the collective, has taken a long message.
// The wildcard receive must not catch one of the collective's own messages either.
TEST(progress, a_message_must_finish_first) {
    cold_and_warm([](const Communicator& comm) {
        constexpr int count = 50'000;
        for (const Recipe& recipe : every_call()) {
            const std::vector<int> sent(count, static_cast<int>(recipe.seed));
            std::vector<int> received(count, -1);
            CheckedCall call(recipe, comm);
            MPI_Request receive;
            MPI_Irecv(received.data(), count, MPI_INT, comm.rank == 0 ? MPI_ANY_SOURCE : MPI_PROC_NULL, MPI_ANY_TAG,
                      comm.handle, &receive);
            if (comm.rank == comm.size - 1) MPI_Ssend(sent.data(), count, MPI_INT, 0, 0, comm.handle);
            call.run();
            MPI_Wait(&receive, MPI_STATUS_IGNORE);
            EXPECT(comm.rank != 0 || received == sent, "the message is wrong beside %s", call.description().c_str());
        }
    });
}

TEST(one_node, a_rank_that_has_returned_owes_nothing) {
    SharedCounter counter;
    cold_and_warm([&](const Communicator& comm) {
        for (const Recipe& recipe : every_call()) {
            CheckedCall(recipe, comm).run();
            counter.wait_for_all();
        }
    });
}

TEST(one_node, nobody_leaves_a_barrier_early) {
    SharedCounter counter;
    const auto comm = duplicate_world();
    Dice own(comm->rank);
    int rounds = 0;
    for (const Form form : all_forms) {
        Call barrier("barrier", form, {.comm = comm->handle});
        for (int round = 0; round < 3 * warm_calls; ++round) {
            if (own.one_in(comm->size)) usleep(100);
            counter.arrive();
            barrier.run();
            EXPECT(counter.arrivals() >= ++rounds * comm->size, "left %s barrier %d early", name_of(form), round);
        }
    }
}

} // namespace
} // namespace mpi_test
