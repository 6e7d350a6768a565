// A rank that is sent more than it asked for gets an error, and no data beyond its buffer.
// Every other rank has the right data or an error.
#include <algorithm>
#include <numeric>

#include "directed.hpp"

namespace mpi_test {
namespace {

constexpr int excess = 3; // so small that all ranks choose the same algorithm
constexpr int guard = -1;

// One rank sends too much, or all others do. The root is rank 0.
struct Mismatch {
    const Collective& collective;
    int count;
    int odd_rank;
    bool odd_rank_sends_more; // or else it asks for less

    int sent(int from, int to) const {
        // Open MPI itself refuses an alltoallv whose own blocks differ.
        if (from == to && collective.pattern == Pattern::alltoall) return asked(to);
        return count + (!odd_rank_sends_more || from == odd_rank ? excess : 0);
    }
    int asked(int rank) const { return count + (!odd_rank_sends_more && rank != odd_rank ? excess : 0); }

    // How many blocks a rank receives. Block i comes from rank i.
    int sources(const Communicator& comm) const {
        if (collective.pattern == Pattern::bcast) return comm.rank == 0 ? 0 : 1;
        if (collective.pattern == Pattern::gather) return comm.rank == 0 ? comm.size : 0;
        return collective.pattern == Pattern::scatter ? 1 : comm.size;
    }

    // Where in its input a rank has the block for another.
    int offset(int from, int to) const {
        if (collective.pattern == Pattern::alltoall) return to * (count + excess);
        return collective.pattern == Pattern::scatter ? to * sent(from, to) : 0;
    }
};

int first_value(int rank) {
    return rank * 10'000'000;
}

void check_truncation(const Mismatch& mismatch, Form form, const Communicator& comm) {
    const Collective& collective = mismatch.collective;
    mention(text("%s %s of %d ints, in which rank %d %s", name_of(form), collective.name, mismatch.count,
                 mismatch.odd_rank, mismatch.odd_rank_sends_more ? "sends more" : "asks for less"));
    const int asked = mismatch.asked(comm.rank);
    const int stride = asked + (collective.blocks == Blocks::v ? excess : 0);
    std::vector<int> input((mismatch.count + excess) * comm.size);
    std::iota(input.begin(), input.end(), first_value(comm.rank));
    std::vector<int> output((stride + excess) * comm.size, guard);
    std::vector<int> send_counts, send_displacements, receive_counts(comm.size, asked), receive_displacements;
    for (int peer = 0; peer < comm.size; ++peer) {
        send_counts.push_back(mismatch.sent(comm.rank, peer));
        send_displacements.push_back(mismatch.offset(comm.rank, peer));
        receive_displacements.push_back(peer * stride);
    }
    Arguments arguments{{input.data(), send_counts[0], MPI_INT, send_counts.data(), send_displacements.data()},
                        {output.data(), asked, MPI_INT, receive_counts.data(), receive_displacements.data()},
                        MPI_OP_NULL,
                        0,
                        comm.handle};
    if (collective.pattern == Pattern::bcast && comm.rank == 0) arguments.receive = arguments.send;
    const int error = error_class_of(collective, form, arguments);

    for (int source = 0; source < mismatch.sources(comm); ++source) {
        EXPECT(mismatch.sent(source, comm.rank) == asked || error == MPI_ERR_TRUNCATE,
               "rank %d sends too much, and the error class is %d", source, error);
        const std::span block = std::span(output).subspan(source * stride, asked);
        const int first = first_value(source) + mismatch.offset(source, comm.rank);
        for (int i = 0; error == MPI_SUCCESS && i < asked; ++i)
            EXPECT(block[i] == first + i, "int %d from rank %d is wrong, and there is no error", i, source);
        std::ranges::fill(block, guard);
    }
    EXPECT(std::ranges::count(output, guard) == std::ssize(output), "the call writes outside its blocks");
}

// The first call has a new communicator, and each of the others follows a failed one.
// The longest blocks are cut where a fragment or a segment is likely to end.
void check_truncations(std::initializer_list<const char*> names) {
    for (const char* name : names) {
        for (const Form form : all_forms) {
            for (const int count : {9, 601, 49'152}) {
                const auto comm = duplicate_world();
                for (int rank = 0; rank < comm->size; ++rank)
                    for (const bool sends_more : {true, false})
                        check_truncation({collective_named(name), count, rank, sends_more}, form, *comm);
            }
        }
    }
}

TEST(truncation, too_much_data_in_a_rooted_call) {
    check_truncations({"bcast", "gather", "scatter"});
}

TEST(truncation, too_much_data_in_other_calls) {
    check_truncations({"gatherv", "scatterv", "alltoallv", "allgather"});
}

// The last rank's vector is too short. No rank may take a sum that lacks its part for a result.
TEST(truncation, too_short_an_operand_is_an_error) {
    const auto comm = duplicate_world();
    for (const char* name : {"allreduce", "reduce"}) {
        for (const Form form : all_forms) {
            for (const int count : {9, 601, 49'160}) {
                mention(text("%s %s of %d ints", name_of(form), name, count));
                const int own = comm->rank == comm->size - 1 ? count - excess : count;
                std::vector<int> input(own, 1), output(own);
                const int error = error_class_of(
                    collective_named(name), form,
                    {{input.data(), own, MPI_INT}, {output.data(), own, MPI_INT}, MPI_SUM, 0, comm->handle});
                EXPECT(comm->rank != 0 || error == MPI_ERR_TRUNCATE, "the error class is %d", error);
            }
        }
    }
}

// One element with padding after it is a run of bytes, which Open MPI would copy whole.
TEST(truncation, too_long_an_element_is_an_error) {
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
