// A rank that is sent more than it asked for gets an error, and no data beyond its buffer.
#include <algorithm>

#include "directed.hpp"

namespace mpi_test {
namespace {

// Rank 0 sends too much to rank 1. The lengths are close, so both ranks choose the same algorithm.
void check_truncation(const Collective& collective, Form form, int count, const Communicator& comm) {
    constexpr int excess = 3;
    constexpr int guard = -1;
    const int extra = comm.rank == 0 ? excess : 0;
    std::vector<int> input(2 * (count + excess), 7);
    std::vector<int> output(input.size(), guard);

    // Blocks for the other rank come last, so an overrun lands in the guard.
    const int send_counts[] = {count, count + extra};
    const int send_displacements[] = {0, count};
    const int receive_counts[] = {count, count};
    const int receive_displacements[] = {count, 0};
    const bool gathers = collective.pattern == Pattern::gather;
    const bool receives_two_blocks = gathers || collective.pattern == Pattern::alltoall;
    Arguments arguments{{input.data(), count + extra, MPI_INT, send_counts, send_displacements},
                        {output.data(), count, MPI_INT, receive_counts, receive_displacements},
                        MPI_OP_NULL,
                        gathers ? 1 : 0,
                        comm.handle};
    if (collective.pattern == Pattern::bcast && comm.rank == 0) arguments.receive = arguments.send;

    MPI_Comm_set_errhandler(comm.handle, MPI_ERRORS_RETURN);
    int error = Call(collective, form, arguments).run();
    MPI_Error_class(error, &error);

    const std::string call = text("%s %s of %d elements", name_of(form), collective.name, count);
    EXPECT(comm.rank == 0 || error == MPI_ERR_TRUNCATE, "%s gives error class %d, not MPI_ERR_TRUNCATE", call.c_str(),
           error);
    const auto end = output.begin() + (receives_two_blocks ? 2 * count : count);
    EXPECT(std::all_of(end, output.end(), [](int value) { return value == guard; }), "%s overruns", call.c_str());
}

TEST(errors, too_much_data_is_an_error) {
    EXPECT(size_of(MPI_COMM_WORLD) == 2, "this test needs two ranks");
    MPI_Errhandler handler; // Open MPI 4 reports a failed request on the world
    MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    for (const char* name : {"bcast", "gather", "gatherv", "scatterv", "alltoallv"})
        for (const Form form : all_forms)
            for (const int count : {9, 601, 100'001})
                cold_and_warm([&](const auto& comm) { check_truncation(collective_named(name), form, count, comm); });
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Errhandler_free(&handler);
}

// One element with padding after it is a run of bytes, which Open MPI would copy whole.
TEST(errors, too_long_an_element_is_an_error) {
    constexpr int length = 100'000, stride = length + 64, room = length - 8;
    MPI_Datatype run, padded;
    MPI_Type_contiguous(length, MPI_CHAR, &run);
    MPI_Type_create_resized(run, 0, stride, &padded);
    MPI_Type_commit(&padded);
    const auto comm = duplicate_world();
    MPI_Comm_set_errhandler(comm->handle, MPI_ERRORS_RETURN);
    const std::vector<char> input(size_t{stride} * comm->size, 'i');
    std::vector<char> output(length, 'o');
    int error = MPI_Scatter(input.data(), 1, padded, output.data(), room, MPI_CHAR, 0, comm->handle);
    MPI_Error_class(error, &error);
    EXPECT(error == MPI_ERR_TRUNCATE && output[room] == 'o', "error class %d, and '%c' after the buffer", error,
           output[room]);
    MPI_Type_free(&padded);
    MPI_Type_free(&run);
}

} // namespace
} // namespace mpi_test
