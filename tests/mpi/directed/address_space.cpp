// What simx maps. A test that measures growth comes first in its job, where the ranks have yet to meet.
#include <sys/resource.h>

#include "directed.hpp"
#include "plain_call.hpp"
#include "usage.hpp"

namespace mpi_test {
namespace {

// Returns how much address space they leave taken.
long make_calls(std::initializer_list<int> counts) {
    const long before = mapped_bytes();
    const Communicator world(MPI_COMM_WORLD);
    for (const int count : counts)
        for (const char* name : {"alltoall", "allgather", "allreduce", "bcast"})
            for (const Form form : all_forms) PlainCall(name, form, count, world).run(2);
    return mapped_bytes() - before;
}

TEST(address_space, a_peer_takes_little_address_space) {
    const long each = make_calls({1, 500, 8000}) / (size_of(MPI_COMM_WORLD) - 1);
    EXPECT(each <= 4 * mebibyte, "each peer takes %ld KiB", each / 1024);
}

TEST(address_space, a_limit_set_later_is_respected) {
    constexpr long left = 100 * mebibyte;
    leave_address_space(left);
    const long taken = make_calls({1, 500, 8000, 200'000});
    EXPECT(taken <= left / 10, "calls take %ld of the %ld KiB that were left", taken / 1024, left / 1024);
}

// For a job under ulimit -v. The pool is older than the test, so it is found by name.
TEST(address_space, a_limit_set_before_is_respected) {
    rlimit limit{};
    getrlimit(RLIMIT_AS, &limit);
    EXPECT(limit.rlim_cur != RLIM_INFINITY, "this test needs ulimit -v");
    make_calls({1, 500, 8000, 200'000});
    long taken = 0;
    for (const Mapping& pool : pools()) taken += pool.bytes;
    constexpr long mapped_later = 32 * mebibyte; // by Open MPI, after simx has looked
    const long left = static_cast<long>(limit.rlim_cur) - mapped_bytes() + taken + mapped_later;
    EXPECT(taken <= left / 10, "pools take %ld of the %ld KiB that were left", taken / 1024, left / 1024);
}

TEST(address_space, core_files_leave_out_shared_memory) {
    make_calls({1, 200'000});
    for (const Mapping& pool : pools())
        EXPECT(!pool.is_dumped, "a core file would hold %ld KiB of %s", pool.bytes / 1024, pool.path.c_str());
}

} // namespace
} // namespace mpi_test
