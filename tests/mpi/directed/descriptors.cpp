// Descriptors belong to the program. This test comes first in its job, where the ranks have yet to meet.
#include <unistd.h>

#include "directed.hpp"
#include "usage.hpp"

namespace mpi_test {
namespace {

// Rank 0 keeps its standard streams, so that it can report a wrong result.
TEST(descriptors, calls_leave_descriptors_as_they_are) {
    std::vector<int> saved;
    if (rank_in(MPI_COMM_WORLD) > 0) saved = {dup(STDIN_FILENO), dup(STDOUT_FILENO), dup(STDERR_FILENO)};
    for (int stream = 0; stream < std::ssize(saved); ++stream) close(stream);

    const auto before = open_descriptors();
    cold_and_warm(check_every_call);
    const auto after = open_descriptors();

    for (int stream = 0; stream < std::ssize(saved); ++stream) {
        dup2(saved[stream], stream);
        close(saved[stream]);
    }
    for (const auto& [number, target] : after) {
        EXPECT(before.contains(number) && before.at(number) == target, "descriptor %d now leads to %s", number,
               target.c_str());
        EXPECT(!is_pool(target), "descriptor %d stays open for %s", number, target.c_str());
    }
    EXPECT(after.size() == before.size(), "%zu of %zu descriptors are left", after.size(), before.size());
}

} // namespace
} // namespace mpi_test
