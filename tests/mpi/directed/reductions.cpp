// The arithmetic of reductions.
#include <unistd.h>

#include <bit>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "directed.hpp"

namespace mpi_test {
namespace {

TEST(reductions, every_operation_in_allreduce) {
    const Communicator world(MPI_COMM_WORLD);
    uint64_t seed = 0;
    for (const Operation& operation : predefined_operations()) {
        for (const int count : {1, 67, 1031}) {
            ++seed;
            const Form form = all_forms[seed / 3 % all_forms.size()];
            CheckedCall({collective_named("allreduce"), form, seed, 0, count, &operation}, world).run();
        }
    }
}

// The operands start so many elements into their buffers, which varies their alignment.
void check_reduce_local(const Operation& operation, MPI_Op op, const Layout& layout, int count, int in_start,
                        int inout_start) {
    const TypeMap& map = layout.map;
    const Dice dice = Dice(count).fork(in_start);
    const Packed left = operation.draw_values(count * map.size(), dice.fork(0));
    Packed expected = operation.draw_values(count * map.size(), dice.fork(1));

    const Range span = map.span(count + 16);
    Packed in(span.end - span.begin, 0x11);
    const Packed blank(in.size(), 0xee);
    Packed inout = blank;
    const auto element = [&](Packed& memory, int index) {
        return reinterpret_cast<void*>(reinterpret_cast<MPI_Aint>(memory.data()) - span.begin + index * map.extent);
    };
    map.write(left, element(in, in_start));
    map.write(expected, element(inout, inout_start));

    MPI_Reduce_local(element(in, in_start), element(inout, inout_start), count, layout.type, op);

    operation.combine(operation.predefined, left, expected);
    Packed actual = map.read(element(inout, inout_start), count);
    operation.normalise(expected);
    operation.normalise(actual);
    const char* name = operation.name.c_str();
    EXPECT(actual == expected, "%s is wrong for %d elements at %d and %d", name, count, in_start, inout_start);
    EXPECT(map.read(element(in, in_start), count) == left, "%s changes its left operand", name);
    map.write(Packed(actual.size(), blank[0]), element(inout, inout_start));
    EXPECT(inout == blank, "%s writes outside its %d elements", name, count);
}

TEST(reductions, every_operation_in_reduce_local) {
    const auto& operations = predefined_operations();
    for (size_t i = rank_in(MPI_COMM_WORLD); i < operations.size(); i += size_of(MPI_COMM_WORLD)) {
        const Layout layout(operations[i].type, operations[i].signature);
        for (int count = 0; count < 600; count += count < 70 ? 1 : 59)
            check_reduce_local(operations[i], operations[i].predefined, layout, count, count % 5, count % 7);
    }
}

TEST(reductions, user_operation_in_reduce_local) {
    const Operation operation = user_operation({MPI_DOUBLE, MPI_CHAR}, false);
    MPI_Op op;
    MPI_Op_create(operation.user_function, operation.commutes, &op);
    Dice dice(1);
    for (int count = 0; count < 50; ++count)
        check_reduce_local(operation, op, Layout(operation.signature, 1, count + 16, dice), count, 1, 2);
    MPI_Op_free(&op);
}

TEST(reductions, reduction_at_mpi_bottom) {
    const Operation operation = user_operation({MPI_INT}, false);
    const Layout element(MPI_INT, operation.signature);
    MPI_Op op;
    MPI_Op_create(operation.user_function, operation.commutes, &op);
    cold_and_warm([&](const Communicator& comm) {
        for (const Form form : all_forms) {
            for (const int count : {3, 100'000}) {
                const auto input = [&](int rank) { return operation.draw_values(count * sizeof(int), Dice(rank)); };
                Packed expected = input(comm.size - 1);
                for (int rank = comm.size - 2; rank >= 0; --rank) operation.combine(op, input(rank), expected);

                Packed data = input(comm.rank);
                const Layout absolute(element, data.data());
                Call("allreduce", form, {{MPI_IN_PLACE}, {MPI_BOTTOM, count, absolute.type}, op, 0, comm.handle}).run();
                EXPECT(data == expected, "%s allreduce of %d elements is wrong", name_of(form), count);
            }
        }
    });
    MPI_Op_free(&op);
}

// Numbers whose result shows the grouping, and values whose result shows the order of two operands.
std::vector<double> delicate_values(int count, int rank) {
    Dice dice(rank);
    std::vector<double> values(count);
    for (int i = 0; i < count; ++i) {
        const double sign = dice.one_in(2) ? 1 : -1;
        const double number = std::ldexp(static_cast<double>(dice.next()), dice.between(-84, -44));
        const auto own_nan = std::bit_cast<double>(0x7ff8000000000001 + rank);
        const double kinds[] = {number, 0.0, own_nan, dice.pick({own_nan, HUGE_VAL, 0.0, 1.0}), number};
        values[i] = std::copysign(kinds[i % std::size(kinds)], sign);
    }
    return values;
}

bool same_bits(const std::vector<double>& one, const std::vector<double>& other) {
    return std::memcmp(one.data(), other.data(), one.size() * sizeof(double)) == 0;
}

void expect_same_on_all_ranks(const std::vector<double>& result, const Communicator& comm, const std::string& call) {
    std::vector<double> neighbors = result;
    MPI_Sendrecv_replace(neighbors.data(), static_cast<int>(result.size()), MPI_DOUBLE, (comm.rank + 1) % comm.size, 0,
                         MPI_ANY_SOURCE, 0, comm.handle, MPI_STATUS_IGNORE);
    EXPECT(same_bits(result, neighbors), "%s differs between ranks", call.c_str());
}

// A fresh communicator changes its transport along the way, and ranks arrive in changing order.
void check_identical_bits(const Collective& collective, MPI_Op op, int count) {
    const auto comm = duplicate_world();
    const std::string call = text("%s of %d doubles", collective.name, count);
    const int blocks = collective.pattern == Pattern::reduce_scatter ? comm->size : 1;
    std::vector<double> input = delicate_values(count * blocks, comm->rank);
    std::vector<double> result(count);
    std::vector<double> first;
    Dice dice(comm->rank);
    for (const Form form : all_forms) {
        Call reduction(collective, form,
                       {{input.data()}, {result.data(), count, MPI_DOUBLE}, op, comm->size / 2, comm->handle});
        for (int round = 0; round < warm_calls; ++round) {
            result.assign(count, 0);
            if (dice.one_in(20)) usleep(100);
            reduction.run();
            if (first.empty()) first = result;
            EXPECT(same_bits(result, first), "%s %s differs in round %d from the first blocking call", name_of(form),
                   call.c_str(), round);
        }
    }
    if (collective.pattern == Pattern::allreduce) expect_same_on_all_ranks(first, *comm, call);
    // The driver compares these lines between runs.
    const std::string_view bits(reinterpret_cast<const char*>(first.data()), count * sizeof(double));
    if (comm->rank == comm->size / 2)
        std::printf("bits of %s: %zx\n", call.c_str(), std::hash<std::string_view>{}(bits));
}

TEST(reductions, identical_bits) {
    for (const int count : {5, 1001, 40'003}) {
        for (MPI_Op op : {MPI_SUM, MPI_PROD, MPI_MAX, MPI_MIN})
            check_identical_bits(collective_named("allreduce"), op, count);
        for (const char* name : {"reduce", "reduce_scatter_block", "scan", "exscan"})
            check_identical_bits(collective_named(name), MPI_SUM, count);
    }
}

} // namespace
} // namespace mpi_test
