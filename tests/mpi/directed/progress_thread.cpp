// For coll_simx_progress_thread=1 and MPI_THREAD_MULTIPLE. What never happens here, the watchdog reports.
#include <unistd.h>

#include <cstdlib>

#include "directed.hpp"
#include "plain_call.hpp"
#include "shared_counter.hpp"
#include "usage.hpp"

namespace mpi_test {
namespace {

// The pause lets the thread fall asleep, so each start has to wake it.
TEST(progress_thread, calls_finish_while_all_ranks_sleep) {
    SharedCounter counter;
    const auto comm = duplicate_world();
    for (const Form form : request_forms) {
        for (const int count : {1 << 20, 1}) {
            PlainCall call("allreduce", form, count, *comm);
            usleep(20'000);
            call.start();
            while (!call.has_result()) usleep(2000);
            counter.wait_for_all();
            call.finish();
        }
    }
}

// A thread that polls keeps switching, and one that spins is never asleep. An inactive request is nothing to wait for.
TEST(progress_thread, the_thread_sleeps_when_nothing_is_pending) {
    SharedCounter counter;
    const auto comm = duplicate_world();
    PlainCall inactive("allreduce", Form::persistent, 1000, *comm);
    inactive.run();
    for (OtherThreads before = other_threads();;) {
        usleep(200'000);
        const OtherThreads now = other_threads();
        if (now.awake == 0 && now.switches == before.switches) break;
        before = now;
    }
    counter.wait_for_all();
}

TEST(progress_thread, the_thread_ends_with_mpi) {
    PlainCall("allreduce", Form::nonblocking, 1000, *duplicate_world()).run();
    std::atexit([] {
        announce("the wait for all threads to end, after MPI_Finalize");
        while (other_threads().count > 0) usleep(1000);
    });
}

} // namespace
} // namespace mpi_test
