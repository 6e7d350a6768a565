// One pool serves any number of communicators and requests. These tests are for a small one.
#include "counter.hpp"
#include "directed.hpp"
#include "plain_call.hpp"
#include "shared_counter.hpp"

namespace mpi_test {
namespace {

constexpr int short_count = 16;

TEST(pool, the_hundredth_communicator_has_shared_memory) {
    std::vector<CommunicatorPointer> earlier(99);
    for (auto& comm : earlier) PlainCall("alltoall", Form::blocking, short_count, *(comm = duplicate_world())).run(6);
    const auto comm = duplicate_world();
    TransportCheck(Transport::shared_memory).run("the first call", [&] {
        PlainCall("alltoall", Form::blocking, short_count, *comm).run();
    });
}

TEST(pool, the_hundredth_request_has_shared_memory) {
    const auto comm = duplicate_world();
    PlainCalls earlier;
    while (earlier.size() < 99) earlier.emplace_back("alltoall", Form::persistent, short_count, *comm).run(6);
    PlainCall call("alltoall", Form::persistent, short_count, *comm);
    TransportCheck(Transport::shared_memory).run("the first start", [&] { call.run(); });
}

// The root starts broadcasts, on the communicators in turn, while nobody reads.
void broadcast_ahead(std::span<const CommunicatorPointer> comms, int count, size_t times, SharedCounter& counter) {
    const bool is_root = comms[0]->rank == 0;
    PlainCalls calls;
    if (!is_root) counter.wait_for_all();
    while (calls.size() < times)
        calls.emplace_back("bcast", Form::nonblocking, count, *comms[calls.size() % comms.size()]).start();
    if (is_root) counter.wait_for_all();
    for (PlainCall& call : calls) call.finish();
    // After thousands of messages, Open MPI may still hold acknowledgements that the root waits for.
    counter.wait_for_all([found = 0]() mutable { MPI_Iprobe(0, 0, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE); });
}

// For a pool of 4 MiB. Whichever length has filled it, every length has it afterwards, for more than one call at a
// time.
TEST(burst, the_pool_recovers_from_a_burst) {
    struct Length {
        int count;
        size_t burst, few;
    };
    constexpr Length lengths[] = {{65'536, 128, 1}, {4096, 512, 8}, {512, 4096, 8}};
    SharedCounter counter;
    TransportCheck check(Transport::shared_memory);
    std::vector<CommunicatorPointer> comms(128);
    for (auto& comm : comms) PlainCall("bcast", Form::nonblocking, 1, *(comm = duplicate_world())).run(6);
    for (const Length& filling : lengths) {
        broadcast_ahead(comms, filling.count, filling.burst, counter);
        for (const Length& later : lengths)
            check.run(text("a bcast of %d ints after a burst of %d", later.count, filling.count),
                      [&] { broadcast_ahead(std::span(comms).first(1), later.count, later.few, counter); });
    }
}

} // namespace
} // namespace mpi_test
