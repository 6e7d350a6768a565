// simx's tags are its own, and there are enough of them.
#include "directed.hpp"
#include "plain_call.hpp"

namespace mpi_test {
namespace {

// For a job in which coll/adapt serves ibcast. Each takes the next of Open MPI's tags, and is pending beside simx's
// calls; so whichever of the first 40,000 tags simx used too, two messages would meet.
TEST(adapt, tags_differ_from_those_of_adapt) {
    const Communicator world(MPI_COMM_WORLD);
    PlainCalls theirs, ours;
    while (theirs.size() < 100) theirs.emplace_back("bcast", Form::nonblocking, 1, world);
    for (const Form form : all_forms) ours.emplace_back("alltoall", form, 1, world);
    for (int round = 0; round < 400; ++round) {
        for (PlainCall& call : theirs) call.start();
        for (PlainCall& call : ours) call.start();
        for (PlainCall& call : ours) call.finish();
        for (PlainCall& call : theirs) call.finish();
    }
}

// Ranks start them in opposite orders, so two with the same tag would get each other's data.
void run_together(const Communicator& comm, PlainCalls& calls, size_t first, size_t count) {
    for (size_t i = 0; i < count; ++i) calls[first + (comm.rank % 2 == 0 ? i : count - 1 - i)].start();
    for (size_t i = 0; i < count; ++i) calls[first + i].finish();
}

TEST(few_tags, tens_of_thousands_of_requests_live_at_once) {
    const auto comm = duplicate_world();
    PlainCalls calls;
    while (calls.size() < 70'000) calls.emplace_back("allreduce", Form::persistent, 1, *comm);
    for (size_t first = 0; first < calls.size(); first += 100) run_together(*comm, calls, first, 100);
}

// UCX has tags for about a million requests. The first ones outlive the wrap, and no message may pass for a user's.
TEST(few_tags, tags_wrap_around_living_requests) {
    constexpr int living = 1000;
    const auto comm = duplicate_world();
    MPI_Request wildcard;
    MPI_Irecv(nullptr, 0, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm->handle, &wildcard);
    PlainCalls calls;
    while (calls.size() < living) calls.emplace_back("allreduce", Form::persistent, 1, *comm);
    for (int made = 0; made < 1'100'000; ++made) {
        // Wherever the wrap lies in this range, one of the sample comes to the tag of a living request.
        if (made < 950'000 || made % living != 0) {
            const Call unused("barrier", Form::persistent, {.comm = comm->handle});
            continue;
        }
        calls.emplace_back("allreduce", Form::persistent, 1, *comm);
        run_together(*comm, calls, 0, calls.size());
        calls.pop_back();
    }
    MPI_Send(nullptr, 0, MPI_INT, comm->rank, 7, comm->handle);
    MPI_Status status;
    MPI_Wait(&wildcard, &status);
    EXPECT(status.MPI_TAG == 7, "a wildcard receive catches tag %d", status.MPI_TAG);
}

} // namespace
} // namespace mpi_test
