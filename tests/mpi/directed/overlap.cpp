// Pending calls advance side by side, and without the ranks that have done their part. A breach is a deadlock.
#include <sys/uio.h>
#include <unistd.h>

#include <cstdio>

#include "directed.hpp"
#include "plain_call.hpp"
#include "shared_counter.hpp"

namespace mpi_test {
namespace {

// The ranks test in step, so the count does not depend on who gets a processor.
TEST(overlap, one_test_advances_all_calls) {
    constexpr int pairs = 32, allowed_tests = 8;
    SharedCounter counter;
    cold_and_warm([&](const Communicator& comm) {
        PlainCalls calls;
        for (int pair = 0; pair < pairs; ++pair)
            for (const char* name : {"bcast", "reduce"}) calls.emplace_back(name, Form::nonblocking, 1, comm).start();
        auto pending = calls.begin();
        for (int tests = 0; tests < allowed_tests; ++tests) {
            counter.wait_for_all();
            // Only a test that finds its request incomplete makes progress.
            while (pending != calls.end() && pending->test()) ++pending;
        }
        EXPECT(pending == calls.end(), "%d tests leave %td calls pending", allowed_tests, calls.end() - pending);
        for (PlainCall& call : calls) call.finish();
    });
}

// The last rank starts neither call until the others have finished the second.
TEST(overlap, a_short_call_passes_a_long_one) {
    SharedCounter counter;
    cold_and_warm([&](const Communicator& comm) {
        for (const Form form : request_forms) {
            PlainCall held_up("allreduce", form, 300'000, comm);
            PlainCall passing("bcast", form, 1, comm);
            MPI_Barrier(comm.handle);
            const bool is_late = comm.rank == comm.size - 1;
            if (is_late) counter.wait_for_all();
            held_up.start();
            passing.run();
            if (!is_late) counter.wait_for_all();
            held_up.finish();
        }
    });
}

// The ranks that only send stay outside MPI from their last start until the others have finished.
void check_absent_senders(int count, std::initializer_list<size_t> batches) {
    SharedCounter counter;
    for (const char* name : {"bcast", "scatter", "gather"}) {
        for (const size_t batch : batches) {
            cold_and_warm([&](const Communicator& comm) {
                mention(text("%zu times %s of %d ints", batch, name, count));
                const bool sends = (comm.rank == 0) != (collective_named(name).pattern == Pattern::gather);
                MPI_Barrier(MPI_COMM_WORLD);
                if (!sends && batch > 100) usleep(50'000); // so that the senders' pools fill up
                PlainCalls calls;
                while (calls.size() < batch) calls.emplace_back(name, Form::nonblocking, count, comm).start();
                if (sends) counter.wait_for_all();
                for (PlainCall& call : calls) call.finish();
                if (!sends) counter.wait_for_all();
            });
        }
    }
}

bool ranks_can_read_each_other() {
    const Communicator world(MPI_COMM_WORLD);
    struct {
        pid_t process;
        void* address;
    } own{getpid(), &own}, peer{};
    MPI_Sendrecv(&own, sizeof own, MPI_BYTE, (world.rank + 1) % world.size, 0, &peer, sizeof peer, MPI_BYTE,
                 MPI_ANY_SOURCE, 0, world.handle, MPI_STATUS_IGNORE);
    char byte = 0;
    const iovec here{&byte, 1}, there{peer.address, 1};
    int allowed = process_vm_readv(peer.process, &here, 1, &there, 1, 0) == 1;
    MPI_Allreduce(MPI_IN_PLACE, &allowed, 1, MPI_INT, MPI_LAND, world.handle);
    return allowed != 0;
}

// Open MPI's own collectives pass with batches of 1 and 24, but not of 300.
TEST(absent_senders, short_data_arrives_without_its_sender) {
    check_absent_senders(2, {1, 24, 300});
}

TEST(absent_senders, long_data_arrives_without_its_sender) {
    if (!ranks_can_read_each_other()) {
        std::puts("skipped: the ranks may not read each other's memory");
        return;
    }
    check_absent_senders(1 << 14, {1, 24, 300});
    check_absent_senders(1 << 20, {1});
}

} // namespace
} // namespace mpi_test
