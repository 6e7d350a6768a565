// Large elements, large messages and long vectors.
#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "directed.hpp"
#include "huge_array.hpp"
#include "usage.hpp"

namespace mpi_test {
namespace {

MPI_Datatype committed_run(int count, MPI_Datatype element) {
    MPI_Datatype run;
    MPI_Type_contiguous(count, element, &run);
    MPI_Type_commit(&run);
    return run;
}

TEST(large, one_element_larger_than_any_buffer) {
    Signature signature{committed_run(3'000'001, MPI_INT), committed_run(1'200'000, MPI_DOUBLE)};
    const Operation operation = user_operation(signature, false);
    const auto comm = duplicate_world();
    warm_up(*comm);
    uint64_t seed = 0;
    for (const char* name : {"bcast", "allgather", "alltoall", "allreduce", "reduce", "reduce_scatter_block", "scan"}) {
        ++seed;
        CheckedCall({collective_named(name), all_forms[seed % all_forms.size()], seed, 0, 1, &operation}, *comm).run();
    }
    for (MPI_Datatype& field : signature) MPI_Type_free(&field);
}

// A user's operation needs a whole element of scratch, and no rank has room for that. The error handler ends the job.
void run_out_of_memory(Form form) {
    constexpr int length = 256 * mebibyte / sizeof(int);
    const HugeArray<int> memory(length);
    MPI_Datatype element = committed_run(length, MPI_INT);
    MPI_Op op;
    MPI_Op_create([](void*, void*, int*, MPI_Datatype*) { fail("the operation runs without memory"); }, 1, &op);

    leave_address_space(128 * mebibyte);
    Call("allreduce", form, {{MPI_IN_PLACE}, {memory.values.data(), 1, element}, op, 0, MPI_COMM_WORLD}).run();
}

TEST(errors, a_call_runs_out_of_memory) {
    run_out_of_memory(Form::blocking);
}

TEST(errors, a_request_runs_out_of_memory) {
    run_out_of_memory(Form::persistent);
}

// Open MPI 5.0's convertor, and so MPI_Send, misplaces numbers whose stride is no multiple of their size.
TEST(arguments, strides_that_are_no_multiple_of_the_element) {
    constexpr int count = 20'000;
    constexpr unsigned char gap = 0xee;
    for (const auto& [element, size, stride] :
         {std::tuple{MPI_C_DOUBLE_COMPLEX, 16, 24}, {MPI_DOUBLE, 8, 9}, {MPI_INT, 4, 6}}) {
        MPI_Datatype type;
        MPI_Type_create_hvector(count, 1, stride, element, &type);
        MPI_Type_commit(&type);
        Packed expected(size_t{count} * stride, gap);
        for (size_t i = 0; i < expected.size(); ++i)
            if (std::cmp_less(i % stride, size)) expected[i] = i % 101;
        cold_and_warm([&](const Communicator& comm) {
            Packed data = comm.rank == 0 ? expected : Packed(expected.size(), gap);
            MPI_Bcast(data.data(), 1, type, 0, comm.handle);
            EXPECT(data == expected, "bcast misplaces elements at a stride of %d bytes", stride);
        });
        MPI_Type_free(&type);
    }
}

struct Record {
    int data[15];
    int gap;
};

void add_records(void* in, void* inout, int* count, MPI_Datatype*) {
    const auto* left = static_cast<const Record*>(in);
    for (Record& right : std::span(static_cast<Record*>(inout), *count)) {
        std::ranges::transform(left->data, right.data, right.data, std::plus{});
        ++left;
    }
}

// A quarter of the message comes first, to touch the staging and shared memory that simx keeps.
TEST(large, gapped_data_is_not_copied_whole) {
    constexpr int count = 64 * mebibyte / sizeof(Record);
    MPI_Datatype data = committed_run(std::size(Record{}.data), MPI_INT);
    MPI_Datatype record;
    MPI_Type_create_resized(data, 0, sizeof(Record), &record);
    MPI_Type_commit(&record);
    MPI_Op sum;
    MPI_Op_create(add_records, 1, &sum);

    const auto comm = duplicate_world();
    const HugeArray<Record> input_memory(size_t{count} * comm->size);
    const HugeArray<Record> output_memory(size_t{count} * comm->size);
    const std::span input = input_memory.values;
    const std::span output = output_memory.values;
    std::ranges::fill(input, Record{{1}, 0});
    std::ranges::fill(output, Record{});
    for (const char* transport : {"cold", "warm"}) {
        size_t turn = 0;
        for (const char* name : {"bcast", "gather", "scatter", "allgather", "alltoall", "allreduce"}) {
            const Form form = all_forms[turn++ % all_forms.size()];
            const auto run = [&](int records) {
                Call(name, form,
                     {{input.data(), records, record}, {output.data(), records, record}, sum, 0, comm->handle})
                    .run();
            };
            run(count / 4);
            const PeakGrowth growth;
            run(count);
            EXPECT(growth.bytes() < 20 * mebibyte, "%s %s %s takes %ld MiB", transport, name_of(form), name,
                   growth.bytes() / mebibyte);
        }
        EXPECT(output[count - 1].data[0] == comm->size, "the allreduce is wrong");
        warm_up(*comm);
    }
    MPI_Op_free(&sum);
    MPI_Type_free(&record);
    MPI_Type_free(&data);
}

void expect_ascending(std::span<const int64_t> values, int64_t first, int64_t step, const char* call) {
    for (size_t i = 0; i < values.size(); ++i)
        EXPECT(values[i] == first + step * static_cast<int64_t>(i), "%s is wrong at element %zu", call, i);
}

// All calls work in place on one buffer of a little over 2 GiB.
TEST(huge, totals_past_two_gibibytes) {
    const auto comm = duplicate_world();
    EXPECT(comm->size == 2, "this test needs two ranks");
    warm_up(*comm);
    constexpr int half = (1 << 27) + 1001;
    const HugeArray<int64_t> memory(size_t{2} * half);
    const std::span all = memory.values;
    const auto run = [&](const char* name, Form form, Side receive) {
        mention(name);
        Call(name, form, {{MPI_IN_PLACE}, receive, MPI_SUM, 1, comm->handle}).run();
    };

    if (comm->rank == 1) std::iota(all.begin(), all.end(), 0);
    run("bcast", Form::blocking, {all.data(), 2 * half, MPI_INT64_T});
    expect_ascending(all, 0, 1, "bcast");

    run("allreduce", Form::nonblocking, {all.data(), 2 * half, MPI_INT64_T});
    expect_ascending(all, 0, 2, "allreduce");

    // Rank 1's block starts beyond 2 GiB.
    const int counts[] = {2 * half - 9, 9};
    const int displacements[] = {0, counts[0]};
    std::ranges::fill(all.subspan(displacements[1 - comm->rank], counts[1 - comm->rank]), -1);
    run("allgatherv", Form::persistent, {all.data(), 0, MPI_INT64_T, counts, displacements});
    expect_ascending(all, 0, 2, "allgatherv");

    run("alltoall", Form::blocking, {all.data(), half, MPI_INT64_T});
    for (const auto block : {all.first(half), all.last(half)})
        expect_ascending(block, int64_t{2} * half * comm->rank, 2, "alltoall");
}

} // namespace
} // namespace mpi_test
