// The `_c` forms, whose counts and displacements have 64 bits.
#include <algorithm>
#include <numeric>

#include "directed.hpp"
#include "huge_array.hpp"

#if MPI_VERSION >= 4
namespace mpi_test {
namespace {

void run(Form form, auto blocking, auto nonblocking, auto persistent, auto... arguments) {
    MPI_Request request = MPI_REQUEST_NULL;
    issue(form, &request, blocking, nonblocking, persistent, arguments...);
    if (form == Form::persistent) MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (form == Form::persistent) MPI_Request_free(&request);
}

#define RUN(form, name, Name, ...) \
    (mention(#name), run(form, MPI_##Name##_c, MPI_I##name##_c, MPI_##Name##_init_c, __VA_ARGS__))

using Ints = std::vector<int>;
constexpr int gap = -1;

// Blocks of ints in reverse order, with a gap after each.
struct Uneven {
    Uneven(int blocks, const std::function<int(int)>& length) : counts(blocks), places(blocks), types(blocks, MPI_INT) {
        for (int block = blocks; block-- > 0; size += counts[block] + 1) {
            counts[block] = length(block);
            places[block] = size;
        }
        for (const MPI_Aint place : places) bytes.push_back(place * MPI_Aint{sizeof(int)});
    }

    Ints filled(const std::function<int(int)>& value) const {
        Ints buffer(size, gap);
        for (int block = 0; block < std::ssize(counts); ++block)
            std::fill_n(buffer.begin() + places[block], counts[block], value(block));
        return buffer;
    }

    std::vector<MPI_Count> counts;
    std::vector<MPI_Aint> places, bytes;
    std::vector<MPI_Datatype> types;
    MPI_Aint size = 0;
};

#define V(buffer, blocks) (buffer).data(), (blocks).counts.data(), (blocks).places.data(), MPI_INT
#define W(buffer, blocks) (buffer).data(), (blocks).counts.data(), (blocks).bytes.data(), (blocks).types.data()

void expect_and_clear(Ints& buffer, const Ints& expected) {
    EXPECT(buffer == expected, "the result is wrong");
    std::ranges::fill(buffer, gap);
}

TEST(large_counts, wide_arrays_with_a_block_for_each_rank) {
    const Communicator world(MPI_COMM_WORLD);
    const Uneven blocks(world.size, [](int rank) { return 2 + 3 * rank; });
    const Ints all = blocks.filled(std::identity()), own(blocks.counts[world.rank], world.rank);
    const MPI_Count count = std::ssize(own);
    Ints gathered(all.size(), gap), received(count, gap);
    for (const Form form : all_forms) {
        RUN(form, allgatherv, Allgatherv, own.data(), count, MPI_INT, V(gathered, blocks), world.handle);
        expect_and_clear(gathered, all);
        RUN(form, gatherv, Gatherv, own.data(), count, MPI_INT, V(gathered, blocks), 0, world.handle);
        expect_and_clear(gathered, world.rank == 0 ? all : Ints(all.size(), gap));
        RUN(form, scatterv, Scatterv, V(all, blocks), received.data(), count, MPI_INT, 0, world.handle);
        expect_and_clear(received, own);

        Ints terms;
        for (int rank = 0; rank < world.size; ++rank) terms.resize(terms.size() + blocks.counts[rank], rank);
        RUN(form, reduce_scatter, Reduce_scatter, terms.data(), received.data(), blocks.counts.data(), MPI_INT, MPI_SUM,
            world.handle);
        expect_and_clear(received, Ints(count, world.rank * world.size));
    }
}

// All ranks are each other's neighbours.
TEST(large_counts, wide_arrays_with_a_block_for_each_pair) {
    const Communicator world(MPI_COMM_WORLD);
    Ints ranks(world.size);
    std::iota(ranks.begin(), ranks.end(), 0);
    MPI_Comm comm;
    MPI_Dist_graph_create_adjacent(world.handle, world.size, ranks.data(), MPI_UNWEIGHTED, world.size, ranks.data(),
                                   MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &comm);
    const auto pair = [](int from, int to) { return 1 + from + 5 * to; };
    const auto outgoing = [&](int to) { return pair(world.rank, to); };
    const auto incoming = [&](int from) { return pair(from, world.rank); };
    const Uneven sent(world.size, outgoing), received(world.size, incoming);
    const Ints in = sent.filled(outgoing), expected = received.filled(incoming);
    Ints out(expected.size(), gap);
    for (const Form form : all_forms) {
        RUN(form, alltoallv, Alltoallv, V(in, sent), V(out, received), comm);
        expect_and_clear(out, expected);
        RUN(form, alltoallw, Alltoallw, W(in, sent), W(out, received), comm);
        expect_and_clear(out, expected);
        RUN(form, neighbor_alltoallv, Neighbor_alltoallv, V(in, sent), V(out, received), comm);
        expect_and_clear(out, expected);
        RUN(form, neighbor_alltoallw, Neighbor_alltoallw, W(in, sent), W(out, received), comm);
        expect_and_clear(out, expected);
    }
    MPI_Comm_free(&comm);
}

void add_bytes(void* in, void* in_out, MPI_Count* count, MPI_Datatype* type) {
    EXPECT(*type == MPI_UINT8_T, "the function gets another datatype");
    for (MPI_Count i = 0; i < *count; ++i) static_cast<uint8_t*>(in_out)[i] += static_cast<uint8_t*>(in)[i];
}

// Each mebibyte has a value of its own, and the period does not divide 2^31.
struct Stripes {
    static constexpr MPI_Count stripe = 1 << 20;
    static uint8_t value(MPI_Count at, int factor) { return (1 + at / stripe % 61) * factor; }

    void paint(MPI_Count begin, MPI_Count end, int factor) const {
        for (MPI_Count at = begin; at < end; at += stripe)
            std::fill_n(&bytes[at], std::min(stripe, end - at), value(at, factor));
    }
    void expect(int factor) const {
        for (MPI_Count at = 0; at < std::ssize(bytes); at += stripe) {
            const auto part = bytes.subspan(at, std::min<MPI_Count>(stripe, std::ssize(bytes) - at));
            EXPECT(part[0] == value(at, factor) && std::equal(part.begin() + 1, part.end(), part.begin()),
                   "mebibyte %ld is wrong", long(at / stripe));
        }
    }

    std::span<uint8_t> bytes;
};

TEST(huge_counts, counts_past_int_max) {
    const Communicator world(MPI_COMM_WORLD);
    EXPECT(world.size == 2, "this test needs two ranks");
    constexpr MPI_Count first = (MPI_Count{1} << 31) + Stripes::stripe, count = first + 1001;
    const HugeArray<uint8_t> memory(count);
    const Stripes all{memory.values};
    void* const buffer = all.bytes.data();

    if (world.rank == 1) all.paint(0, count, 1);
    RUN(Form::nonblocking, bcast, Bcast, buffer, count, MPI_UINT8_T, 1, world.handle);
    all.expect(1);
    RUN(Form::blocking, allreduce, Allreduce, MPI_IN_PLACE, buffer, count, MPI_UINT8_T, MPI_SUM, world.handle);
    all.expect(2);
    MPI_Op op;
    MPI_Op_create_c(add_bytes, 0, &op);
    RUN(Form::persistent, allreduce, Allreduce, MPI_IN_PLACE, buffer, count, MPI_UINT8_T, op, world.handle);
    all.expect(4);
    MPI_Op_free(&op);

    const MPI_Count counts[] = {first, count - first};
    const MPI_Aint places[] = {0, first};
    all.paint(places[world.rank], places[world.rank] + counts[world.rank], 3);
    RUN(Form::blocking, allgatherv, Allgatherv, MPI_IN_PLACE, 0, MPI_UINT8_T, buffer, counts, places, MPI_UINT8_T,
        world.handle);
    all.expect(3);
}

} // namespace
} // namespace mpi_test
#endif
