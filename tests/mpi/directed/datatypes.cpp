// Datatypes with long, deep or odd descriptions, and the memory that their elements take.
#include <sys/resource.h>
#include <ucontext.h>

#include <algorithm>
#include <numeric>

#include "directed.hpp"
#include "usage.hpp"

namespace mpi_test {
namespace {

using Ints = std::vector<int>;
constexpr int gap = -1;

// A datatype of ints, with the place of each.
struct Shape {
    MPI_Datatype type = MPI_INT;
    Ints places{0};
    int extent = 1;

    void free() {
        if (type != MPI_INT) MPI_Type_free(&type);
    }
};

// Blocks of the parts in turn, with gaps of changing length that Open MPI cannot describe as a stride.
Shape list_of(int blocks, std::vector<Shape> parts, int shortest = 1) {
    Shape list{MPI_DATATYPE_NULL, {}, 0};
    Ints lengths;
    std::vector<MPI_Aint> starts;
    std::vector<MPI_Datatype> types;
    for (int block = 0; block < blocks; ++block) {
        const Shape& part = parts[block % parts.size()];
        list.extent += block == 0 ? 0 : 1 + block % 2;
        lengths.push_back(shortest + block % 3);
        starts.push_back(list.extent * sizeof(int));
        types.push_back(part.type);
        for (int i = 0; i < lengths.back(); ++i, list.extent += part.extent)
            for (const int place : part.places) list.places.push_back(list.extent + place);
    }
    MPI_Type_create_struct(blocks, lengths.data(), starts.data(), types.data(), &list.type);
    MPI_Type_commit(&list.type);
    for (Shape& part : parts) part.free();
    return list;
}

Shape list_of_ints(int blocks) {
    return list_of(blocks, {Shape()});
}

// Loops within loops, each with a sibling.
Shape nested(int depth) {
    Shape shape = list_of_ints(3);
    while (depth-- > 0) shape = list_of(2, {shape, Shape()}, 2);
    return shape;
}

// One of the columns of a matrix, whose elements interleave.
Shape column(int rows, int columns) {
    Shape shape{MPI_DATATYPE_NULL, Ints(rows), 1};
    for (int row = 0; row < rows; ++row) shape.places[row] = row * columns;
    MPI_Datatype strided;
    MPI_Type_vector(rows, 1, columns, MPI_INT, &strided);
    MPI_Type_create_resized(strided, 0, sizeof(int), &shape.type);
    MPI_Type_commit(&shape.type);
    MPI_Type_free(&strided);
    return shape;
}

// A buffer of `count` elements, whose ints are given by their position in the signature.
Ints filled(const Shape& shape, int count, const std::function<int(int)>& value) {
    Ints buffer(size_t(count - 1) * shape.extent + shape.places.back() + 1, gap);
    for (int element = 0, position = 0; element < count; ++element)
        for (const int place : shape.places) buffer[element * shape.extent + place] = value(position++);
    return buffer;
}

using Runner = std::function<void(Call&)>;

// The own block is copied once to the same datatype, and once to a duplicate.
void check_alltoall(const Shape& shape, int count, const Runner& run = &Call::run) {
    const int block = count * int(shape.places.size());
    MPI_Datatype duplicate;
    MPI_Type_dup(shape.type, &duplicate);
    cold_and_warm([&](const Communicator& comm) {
        Ints in = filled(shape, count * comm.size, [&](int at) { return at * comm.size + comm.rank; });
        const Ints expected = filled(shape, count * comm.size,
                                     [&](int at) { return (comm.rank * block + at % block) * comm.size + at / block; });
        for (MPI_Datatype received : {shape.type, duplicate}) {
            Ints out(in.size(), gap);
            Call call("alltoall", received == duplicate ? Form::nonblocking : Form::blocking,
                      {{in.data(), count, shape.type}, {out.data(), count, received}, MPI_OP_NULL, 0, comm.handle});
            run(call);
            EXPECT(out == expected, "alltoall misplaces %d elements of %zu ints", count, shape.places.size());
        }
    });
    MPI_Type_free(&duplicate);
}

TEST(arguments, long_and_nested_lists) {
    for (Shape shape : {list_of_ints(30'000), list_of(200, {list_of_ints(100), list_of_ints(40), Shape()}),
                        list_of(3, {list_of_ints(5000), list_of_ints(7000)}), nested(12)}) {
        for (const int count : {1, 3}) check_alltoall(shape, count);
        shape.free();
    }
}

// Open MPI marks such a datatype as having no gaps.
TEST(arguments, extent_set_by_an_empty_member) {
    MPI_Datatype empty;
    MPI_Type_contiguous(0, MPI_INT, &empty);
    Shape shape{MPI_DATATYPE_NULL, {0, 1, 2, 3}};
    const int lengths[] = {4, 1};
    const MPI_Aint starts[] = {0, 5 * sizeof(int)};
    const MPI_Datatype members[] = {MPI_INT, empty};
    MPI_Type_create_struct(2, lengths, starts, members, &shape.type);
    MPI_Type_commit(&shape.type);
    MPI_Aint lower = 0, extent = 0;
    MPI_Type_get_extent(shape.type, &lower, &extent);
    shape.extent = extent / sizeof(int);
    for (const int count : {1, 10, 30'000}) check_alltoall(shape, count);
    shape.free();
    MPI_Type_free(&empty);
}

// Runs the body on a stack of its own, and returns how much of that it has used.
size_t stack_taken_by(const std::function<void()>& body) {
    constexpr char unused = 0x5a;
    static const std::function<void()>* running = nullptr;
    running = &body;
    std::vector<char> stack(256 << 10, unused);
    ucontext_t caller, callee;
    getcontext(&callee);
    callee.uc_stack = {stack.data(), 0, stack.size()};
    callee.uc_link = &caller;
    makecontext(&callee, [] { (*running)(); }, 0);
    swapcontext(&caller, &callee);
    return stack.end() - std::ranges::find_if(stack, [](char byte) { return byte != unused; });
}

// The first run binds symbols and opens connections, which take Open MPI's own share of the stack.
void run_on_a_small_stack(Call& call) {
    call.run();
    const size_t taken = stack_taken_by([&] { call.run(); });
    EXPECT(taken <= 8 << 10, "a call takes %zu bytes of stack", taken);
}

TEST(large, gapped_data_takes_little_stack) {
    for (Shape shape : {list_of_ints(3), list_of_ints(30'000), nested(16)}) {
        check_alltoall(shape, 1, run_on_a_small_stack);
        shape.free();
    }
    struct Located {
        double value;
        int index;
    };
    std::vector<Located> pairs(5000);
    Call call("allreduce", Form::blocking, {{MPI_IN_PLACE}, {pairs.data(), 5000, MPI_DOUBLE_INT}, MPI_MAXLOC});
    run_on_a_small_stack(call);
}

// Reduces elements of a shape with a user's function, which adds if it commutes and else keeps its left operand.
class ShapeReduction {
  public:
    ShapeReduction(Shape shape, bool commutes) : shape_(std::move(shape)), commutes_(commutes) {
        current_ = this;
        MPI_Op_create(function, commutes, &op_);
    }
    ShapeReduction(const ShapeReduction&) = delete;
    ~ShapeReduction() {
        MPI_Op_free(&op_);
        shape_.free();
    }

    // Checks a call, and returns the memory that it has taken.
    long check(const Collective& collective, int count, bool in_place, const Communicator& comm) {
        const bool scatters = collective.pattern == Pattern::reduce_scatter;
        const int root = comm.size / 2, first = scatters ? comm.rank * count * int(shape_.places.size()) : 0;
        const bool has_result = !collective.has_root() || comm.rank == root;
        const int terms = collective.is_prefix() ? comm.rank + (collective.pattern == Pattern::scan) : comm.size;
        in_place &= has_result;
        Ints in = filled(shape_, scatters ? count * comm.size : count, [&](int at) { return at + comm.rank; });
        Ints out = in_place ? in : Ints(in.size(), gap);

        const PeakGrowth growth;
        Call(collective, Form::blocking,
             {{in_place ? MPI_IN_PLACE : in.data()}, {out.data(), count, shape_.type}, op_, root, comm.handle})
            .run();
        const long taken = growth.bytes();

        const Ints expected = filled(shape_, count, [&](int at) {
            return commutes_ ? terms * (first + at) + terms * (terms - 1) / 2 : first + at;
        });
        EXPECT(!has_result || terms == 0 || std::equal(expected.begin(), expected.end(), out.begin()),
               "%s of %d elements is wrong", collective.name, count);
        return taken;
    }

    long invocations = 0;

  private:
    static void function(void* in, void* in_out, int* count, MPI_Datatype* /*type*/) {
        ++current_->invocations;
        for (const int place : current_->shape_.places) {
            for (int element = 0; element < *count; ++element) {
                const int at = element * current_->shape_.extent + place;
                int& right = static_cast<int*>(in_out)[at];
                right = static_cast<const int*>(in)[at] + (current_->commutes_ ? right : 0);
            }
        }
    }

    static inline ShapeReduction* current_ = nullptr;
    Shape shape_;
    bool commutes_;
    MPI_Op op_ = MPI_OP_NULL;
};

// Ints in a row, with a gap in the middle if asked.
Shape long_element(int bytes, bool gapped) {
    const int half = bytes / sizeof(int) / 2;
    Shape shape{MPI_DATATYPE_NULL, Ints(2 * half), 2 * half + gapped};
    std::iota(shape.places.begin(), shape.places.begin() + half, 0);
    std::iota(shape.places.begin() + half, shape.places.end(), half + gapped);
    MPI_Type_vector(2, half, half + gapped, MPI_INT, &shape.type);
    MPI_Type_commit(&shape.type);
    return shape;
}

constexpr const char* reductions[] = {"allreduce", "reduce", "reduce_scatter_block", "scan", "exscan"};

TEST(reductions, huge_elements) {
    const Communicator world(MPI_COMM_WORLD);
    for (const bool gapped : {false, true}) {
        for (const bool commutes : {false, true}) {
            ShapeReduction reduction(long_element(mebibyte + 8, gapped), commutes);
            for (const char* name : reductions)
                for (const bool in_place : {false, true})
                    reduction.check(collective_named(name), in_place == commutes ? 2 : 1, in_place, world);
            reduction.check(collective_named("allreduce"), world.size + 1, gapped == commutes, world);
        }
    }
}

TEST(large, at_most_two_copies_of_an_element) {
    constexpr long bytes = 40 * mebibyte; // too long for the C library to keep between calls
    const Communicator world(MPI_COMM_WORLD);
    for (const bool gapped : {false, true}) {
        ShapeReduction reduction(long_element(bytes, gapped), false);
        for (const char* name : reductions) {
            const long taken = reduction.check(collective_named(name), 1, gapped, world);
            EXPECT(taken < 2 * bytes + bytes / 2, "%s takes %ld MiB", name, taken / mebibyte);
        }
    }
}

long page_faults() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt;
}

TEST(large, columns_are_reduced_in_batches_and_staged_in_one_place) {
    constexpr int rows = 3000, columns = 3000; // 36 MB
    const Communicator world(MPI_COMM_WORLD);
    ShapeReduction reduction(column(rows, columns), true);
    const long before = page_faults();
    reduction.check(collective_named("allreduce"), columns, false, world);
    // The test's own three matrices, two for staging, and shared memory.
    const long faults = page_faults() - before, pages = long{rows} * columns * sizeof(int) / 4096;
    EXPECT(faults < 7 * pages, "%ld page faults for a matrix of %ld pages", faults, pages);
    EXPECT(reduction.invocations < columns / 4, "the function is called %ld times", reduction.invocations);
}

TEST(reductions, matrix_columns) {
    constexpr int columns = 500;
    cold_and_warm([](const Communicator& comm) {
        for (const int rows : {7, 600}) {
            ShapeReduction reduction(column(rows, columns), rows == 7);
            for (const char* name : {"allreduce", "reduce", "scan", "exscan"})
                for (const bool in_place : {false, true})
                    reduction.check(collective_named(name), columns, in_place, comm);
        }
    });
}

} // namespace
} // namespace mpi_test
