// simx's MPI_T counters show how the data travelled.
#include <cstdio>

#include "counter.hpp"
#include "directed.hpp"
#include "plain_call.hpp"

namespace mpi_test {
namespace {

// From the first call of each communicator and request.
void check_short_calls(TransportCheck& check) {
    for (const Collective& collective : collectives_without_topology()) {
        for (const Form form : all_forms) {
            const auto comm = duplicate_world();
            PlainCall call(collective.name, form, 16, *comm);
            check.run(text("%s %s", name_of(form), collective.name), [&] { call.run(2); });
        }
    }
}

// Once the ranks have used each other. The repeats let simx try each way of moving the data.
void check_long_calls(TransportCheck& check) {
    const Communicator world(MPI_COMM_WORLD);
    PlainCall("alltoall", Form::blocking, 20'000, world).run(3);
    for (const char* name : {"bcast", "gather", "alltoall", "allreduce"}) {
        PlainCall call(name, Form::blocking, 50'000, world);
        check.run(text("a long %s", name), [&] {
            for (int round = 0; round < warm_calls; ++round) {
                MPI_Barrier(world.handle); // a rank that ran ahead could fill its pool
                call.run();
            }
        });
    }
}

void check_transport(Transport expected) {
    TransportCheck check(expected);
    check_short_calls(check);
    check_long_calls(check);
}

TEST(counters, shared_memory_is_used) {
    check_transport(Transport::shared_memory);
}

TEST(counters, shared_memory_is_not_used) {
    check_transport(Transport::messages);
}

// Prints the number for the driver, which compares it between settings.
TEST(counters, messages_of_a_bcast_root) {
    const auto comm = duplicate_world();
    warm_up(*comm);
    const Counter messages("coll_simx_messages");
    const Counter fallbacks("coll_simx_fallbacks");
    PlainCall("bcast", Form::blocking, 1 << 16, *comm).run();
    EXPECT(fallbacks.rise() == 0, "the forced algorithm did not run");
    if (comm->rank == 0) std::printf("messages %llu\n", messages.rise());
}

// For a forced allreduce algorithm that needs an operation that commutes.
TEST(counters, non_commutative_allreduce_falls_back) {
    const Operation operation = user_operation({MPI_INT}, false);
    const Communicator world(MPI_COMM_WORLD);
    Counter fallbacks("coll_simx_fallbacks");
    for (const Form form : all_forms) {
        fallbacks.restart();
        CheckedCall({collective_named("allreduce"), form, 1, 40'000, 0, &operation}, world).run(3);
        EXPECT(fallbacks.rise() > 0, "%s allreduce counts no fallback", name_of(form));
    }
}

// The driver looks for this many calls in the report.
TEST(counters, known_number_of_calls) {
    const Communicator world(MPI_COMM_WORLD);
    const Operation commuting = user_operation({MPI_INT}, true);
    CheckedCall({collective_named("allreduce"), Form::blocking, 1, 64, 0, &commuting}, world).run(1000);
}

} // namespace
} // namespace mpi_test
