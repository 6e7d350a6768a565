// A message that its call never receives must not reach a later call.
#include <unistd.h>

#include <algorithm>
#include <numeric>

#include "directed.hpp"
#include "plain_call.hpp"

namespace mpi_test {
namespace {

constexpr int stray = -7;

// Between them, these send from every rank to every other.
void check_later_calls(const Communicator& comm) {
    for (const int count : {1, 10'000})
        for (const char* name : {"bcast", "gatherv", "reduce", "alltoall"})
            for (const Form form : all_forms) PlainCall(name, form, count, comm).run();
}

// Rank 0 sends to all others. They pass a send count of 0, for which Open MPI does not call the component.
void skip_neighbor_calls(int times) {
    const int size = size_of(MPI_COMM_WORLD);
    const bool sends = rank_in(MPI_COMM_WORLD) == 0;
    std::vector<int> ranks(size);
    std::iota(ranks.begin(), ranks.end(), 0);
    const std::vector<int> weights(size, 1);
    MPI_Comm handle;
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, sends ? 0 : 1, ranks.data(), weights.data(), sends ? size - 1 : 0,
                                   ranks.data() + 1, weights.data(), MPI_INFO_NULL, 0, &handle);
    const Communicator star(handle, "a star");
    for (int round = 0; round < 2; ++round) {
        for (int received = 0, call = 0; call < times; ++call)
            MPI_Neighbor_allgather(&stray, sends ? 1 : 0, MPI_INT, &received, 1, MPI_INT, handle);
        check_later_calls(star);
    }
}

TEST(strays, a_neighbor_call_is_skipped) {
    skip_neighbor_calls(1);
}

TEST(strays, thousands_of_neighbor_calls_are_skipped) {
    skip_neighbor_calls(2000);
}

// The root has room for `room` ints. The faulty call comes first on its communicator, and again once that is used.
void check_surplus(const char* name, Arguments arguments, size_t room, std::span<const Form> forms = all_forms) {
    constexpr int guard = -1;
    std::vector<int> input(arguments.send.count, stray);
    for (const Form form : forms) {
        const auto comm = duplicate_world();
        for (int round = 0; round < 2; ++round) {
            const std::string call = text("%s %s of %zu ints, round %d", name_of(form), name, input.size(), round);
            mention(call);
            std::vector<int> output(room + 100'000, guard);
            arguments.send.buffer = input.data();
            arguments.receive.buffer = output.data();
            arguments.comm = comm->handle;
            const int error = error_class_of(collective_named(name), form, arguments);
            EXPECT(error == MPI_SUCCESS || error == MPI_ERR_TRUNCATE, "the call gives error class %d", error);
            EXPECT(std::all_of(output.begin() + room, output.end(), [](int value) { return value == guard; }),
                   "the call overruns");
            mention("after " + call);
            check_later_calls(*comm);
        }
    }
}

TEST(strays, a_root_expects_no_block) {
    const int last = size_of(MPI_COMM_WORLD) - 1;
    std::vector<int> counts(last + 1, 1), displacements(last + 1);
    std::iota(displacements.begin(), displacements.end(), 0);
    counts[last] = 0;
    for (const int count : {1, 100'000})
        check_surplus("gatherv",
                      {{nullptr, rank_in(MPI_COMM_WORLD) == last ? count : 1, MPI_INT},
                       {nullptr, 0, MPI_INT, counts.data(), displacements.data()}},
                      last);
}

// The root does not depend on the last rank, and so gets far ahead of it.
TEST(strays, a_root_expects_no_block_hundreds_of_times) {
    const auto comm = duplicate_world();
    std::vector<int> counts(comm->size, 1), displacements(comm->size), output(comm->size);
    std::iota(displacements.begin(), displacements.end(), 0);
    counts.back() = 0;
    for (int call = 0; call < 200; ++call)
        MPI_Gatherv(&stray, 1, MPI_INT, output.data(), counts.data(), displacements.data(), MPI_INT, 0, comm->handle);
    check_later_calls(*comm);
}

// The root gets so far ahead that the request's tags come round, while rank 1 waits for rank 2 and looks for strays.
TEST(strays, later_starts_of_a_request_are_none) {
    constexpr int starts = 100;
    const auto comm = duplicate_world();
    if (comm->size < 3) return;
    int value = 0, late = 0;
    std::vector<int> gathered(size_t{starts} * comm->size);
    std::vector<MPI_Request> gathers(starts);
    Call bcast("bcast", Form::persistent, {{}, {&value, 1, MPI_INT}, MPI_OP_NULL, 0, comm->handle});
    for (int start = 0; start < starts; ++start) {
        value = comm->rank == 0 ? start : -1;
        bcast.run();
        EXPECT(value == start, "start %d gives %d", start, value);
        MPI_Igather(&stray, 1, MPI_INT, &gathered[size_t(start) * comm->size], 1, MPI_INT, 0, comm->handle,
                    &gathers[start]);
        if (start != 2) continue;
        if (comm->rank == 2) usleep(300'000);
        MPI_Request request;
        MPI_Ibcast(&late, 1, MPI_INT, 2, comm->handle, &request);
        comm->rank == 0 ? gathers.push_back(request) : void(MPI_Wait(&request, MPI_STATUS_IGNORE));
    }
    MPI_Waitall(int(gathers.size()), gathers.data(), MPI_STATUSES_IGNORE);
}

TEST(strays, a_root_expects_half_the_vector) {
    for (const int room : {1024, 8192, 65'536}) {
        const Side side{nullptr, rank_in(MPI_COMM_WORLD) == 0 ? room : 2 * room, MPI_INT};
        // Twice 8192 takes another algorithm, which the tags of a persistent request do not show.
        check_surplus("reduce", {side, side, MPI_SUM}, room, std::span(all_forms).first(room == 8192 ? 2 : 3));
    }
}

} // namespace
} // namespace mpi_test
