// Checks on buffers in the device that TEST_DEVICE names. The arguments name those to run.
#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <string_view>

#include "../directed/counter.hpp"
#include "../directed/plain_call.hpp"
#include "../support/checked_call.hpp"
#include "../support/harness.hpp"
#include "mock.h"
#include "pml_watch.h"

namespace mpi_test {
namespace {

constexpr size_t KiB = 1024, MiB = 1024 * KiB;
constexpr const char* movers[] = {"bcast",     "gather",     "gatherv",  "scatter",  "scatterv",
                                  "allgather", "allgatherv", "alltoall", "alltoallv"};
constexpr const char* reductions[] = {"reduce",         "allreduce", "reduce_scatter_block",
                                      "reduce_scatter", "scan",      "exscan"};

constexpr int ints(size_t bytes) {
    return int(bytes / sizeof(int));
}

// By point-to-point messages, which no coll component sees. Only rank 0 gets the result.
size_t over_ranks(size_t value, auto combine) {
    const int rank = rank_in(MPI_COMM_WORLD);
    if (rank > 0) MPI_Send(&value, sizeof value, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    for (int from = 1; rank == 0 && from < size_of(MPI_COMM_WORLD); ++from) {
        size_t other = 0;
        MPI_Recv(&other, sizeof other, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        value = combine(value, other);
    }
    return value;
}

// Counts what one call makes of the device, once it has been checked.
struct Use {
    explicit Use(PlainCall& call) {
        call.run();
        pml_traffic = {};
        const size_t before = Device::chosen()->copies();
        call.repeat();
        traffic = pml_traffic;
        copies = Device::chosen()->copies() - before + (Device::is_unknown() ? traffic.copies : 0);
    }
    pml_log traffic;
    size_t copies;
};

// A row has the most copies of any rank; the shares of the travelling bytes that the PML has read from devices and
// written to them; and the shortest such message.
void print_use(const char* name, Form form, size_t bytes, const Communicator& world) {
    announce(text("%s %s of %zu bytes", name_of(form), name, bytes));
    PlainCall call(name, form, ints(bytes), world, true);
    const Use use(call);
    const size_t travelling = bytes * (world.size - 1) * (collective_named(name).has_root() ? 1 : world.size);
    const size_t copies = over_ranks(use.copies, std::ranges::max), sent = over_ranks(use.traffic.sent, std::plus()),
                 received = over_ranks(use.traffic.received, std::plus()),
                 shortest = over_ranks(use.traffic.sent ? use.traffic.shortest_send : SIZE_MAX, std::ranges::min);
    if (world.rank == 0)
        std::printf("row %s %s %zu %zu %zu %zu %zu\n", name, name_of(form), bytes, copies, 100 * sent / travelling,
                    100 * received / travelling, sent ? shortest : 0);
}

void table(const Communicator& world, std::span<const Form> forms) {
    for (const char* name : movers)
        for (const Form form : forms)
            for (const size_t bytes : {4 * KiB, 64 * KiB, MiB, 16 * MiB})
                if (form == Form::blocking || bytes < 16 * MiB) print_use(name, form, bytes, world);
}

void short_blocks_are_staged_together(const Communicator& world) {
    for (const char* name : movers) {
        for (const size_t bytes : {size_t{8}, 2 * KiB}) {
            announce(text("%s of %zu bytes", name, bytes));
            PlainCall call(name, Form::blocking, ints(bytes), world, true);
            const Use use(call);
            EXPECT(use.copies <= 3, "%zu copies", use.copies);
        }
    }
}

mock_log& mock_accelerator() {
    auto* const log = static_cast<mock_log*>(dlsym(RTLD_DEFAULT, "mock_copies"));
    EXPECT(log, "the mock accelerator is not loaded");
    return *log;
}

void reductions_are_pipelined(const Communicator& world) {
    size_t turn = 0;
    for (const char* name : reductions) {
        const Form form = all_forms[turn++ % all_forms.size()];
        announce(text("%s %s", name_of(form), name));
        PlainCall call(name, form,
                       ints(collective_named(name).pattern == Pattern::reduce_scatter ? 12 * MiB : 33 * MiB), world,
                       true);
        mock_log& log = mock_accelerator() = {};
        call.run();
        EXPECT(log.shortest >= MiB, "a copy of %zu bytes", log.shortest);
        EXPECT(log.stores == 0 || log.loads_after_a_store > 0, "all is loaded before anything is stored");
    }
}

// Random calls are too short to be cut into pieces.
void long_calls_are_right(const Communicator& world) {
    uint64_t seed = 0;
    for (const Collective& collective : collectives_without_topology()) {
        const bool has_one_vector = collective.pattern == Pattern::bcast ||
                                    (collective.is_reduction() && collective.pattern != Pattern::reduce_scatter);
        for (int turn = 0; turn < (collective.is_reduction() || collective.pattern == Pattern::alltoall ? 3 : 1);
             ++turn) {
            announce(text("seed %zu", size_t(++seed)));
            const Operation& plain = predefined_operations()[seed * 37 % predefined_operations().size()];
            const Operation* const operation = turn < 2 && collective.is_reduction() ? &plain : nullptr;
            CheckedCall({collective, all_forms[seed % 3], seed, (has_one_vector ? 9 : 5) * MiB, 1, operation}, world)
                .run();
        }
    }
}

// Without gaps, which would take a GPU too long.
void long_reductions_are_right(const Communicator& world) {
    for (const char* name : reductions) {
        for (const Form form : all_forms) {
            announce(text("%s %s", name_of(form), name));
            PlainCall(name, form, ints(9 * MiB), world, true).run();
        }
    }
}

void a_host_writer_costs_few_copies(const Communicator& world) {
    for (const Form form : all_forms) {
        announce(name_of(form));
        PlainCall call("scatter", form, ints(16 * MiB), world, world.rank > 0);
        const Use use(call);
        EXPECT(use.copies <= 4, "%zu copies", use.copies);
    }
}

// Copies of one call on a buffer of 2 MiB for each rank.
size_t copies_in_place(const Communicator& world, const char* name, MPI_Datatype type, int count) {
    std::vector<std::byte> zeros(2 * MiB * world.size);
    const Twin buffer(zeros, true);
    buffer.upload();
    const size_t before = Device::chosen()->copies();
    const Arguments arguments{{MPI_IN_PLACE}, {buffer.address(), count, type}, MPI_MAXLOC};
    Call(name, Form::nonblocking, arguments).run();
    return Device::chosen()->copies() - before;
}

void awkward_calls_cost_few_copies(const Communicator& world) {
    const size_t swapping = copies_in_place(world, "alltoall", MPI_INT, ints(2 * MiB));
    EXPECT(swapping <= size_t(2 * (world.size - 1)), "%zu copies in an alltoall in place", swapping);
    for (MPI_Datatype pair : {MPI_DOUBLE_INT, MPI_SHORT_INT}) {
        const size_t padded = copies_in_place(world, "allreduce", pair, 100'000);
        EXPECT(padded <= 3, "%zu copies in an allreduce of pairs", padded);
    }
}

void host_buffers_use_shared_memory(const Communicator& world) {
    TransportCheck check(Transport::shared_memory);
    const size_t before = Device::chosen()->copies();
    for (const Collective& collective : collectives_without_topology()) {
        announce(collective.name);
        for (const size_t bytes : {size_t{8}, 256 * KiB}) {
            PlainCall call(collective.name, Form::blocking, ints(bytes), world);
            call.run();
            check.run(collective.name, [&] { call.run(); });
        }
    }
    EXPECT(Device::chosen()->copies() == before, "the device has copied host memory");
}

void reduce_local_is_staged(const Communicator& /*world*/) {
    std::vector<int> in(ints(8 * MiB), 2), sum(in.size(), 3);
    const Twin twins[] = {{std::as_writable_bytes(std::span(in)), true},
                          {std::as_writable_bytes(std::span(sum)), true}};
    for (const Twin& twin : twins) twin.upload();
    const size_t before = Device::chosen()->copies();
    MPI_Reduce_local(twins[0].address(), twins[1].address(), int(in.size()), MPI_INT, MPI_SUM);
    EXPECT(Device::chosen()->copies() - before <= 6, "%zu copies", Device::chosen()->copies() - before);
    twins[1].download();
    EXPECT(std::ranges::count(sum, 5) == std::ssize(sum), "the sum is wrong");
}

// Open MPI 4 raises the error of a collective's request on MPI_COMM_WORLD.
int with_errors_returned(MPI_Comm comm, auto call) {
    MPI_Errhandler fatal = MPI_ERRHANDLER_NULL;
    MPI_Comm_get_errhandler(MPI_COMM_WORLD, &fatal);
    for (MPI_Comm each : {comm, MPI_COMM_WORLD}) MPI_Comm_set_errhandler(each, MPI_ERRORS_RETURN);
    const int error = call();
    for (MPI_Comm each : {comm, MPI_COMM_WORLD}) MPI_Comm_set_errhandler(each, fatal);
    MPI_Errhandler_free(&fatal);
    return error;
}

// Rank 0's copies fail. Those who get nothing from it for that reason have an error too, and the ranks stay in step.
void a_failed_copy_is_an_error(const Communicator& /*world*/) {
    const CommunicatorPointer comm = duplicate_world();
    struct Case {
        const char* name;
        size_t bytes;
        bool spreads;
    };
    for (const auto [name, bytes, spreads] : {Case{"bcast", 8, true},
                                              {"scatterv", 64, true},
                                              {"allgather", 64, true},
                                              {"alltoallv", 2 * KiB, true},
                                              {"gather", MiB, false},
                                              {"allreduce", 8, true},
                                              {"allreduce", 9 * MiB, true},
                                              {"reduce_scatter", 64 * KiB, true}}) {
        for (const Form form : all_forms) {
            announce(text("%s %s of %zu bytes", name_of(form), name, bytes));
            PlainCall failing(name, form, ints(bytes), *comm, true);
            mock_accelerator().fail = comm->rank == 0;
            const int error = with_errors_returned(comm->handle, [&] { return failing.repeat(); });
            mock_accelerator().fail = false;
            EXPECT(comm->rank == 0 ? error == MPI_ERR_OTHER : (error != MPI_SUCCESS) == spreads, "error %d", error);
            PlainCall(name, form, ints(bytes), *comm, true).run();
        }
    }
}

// A GPU's driver refuses to copy beyond an allocation.
void a_refused_copy_is_an_error(const Communicator& /*world*/) {
    std::vector<int> one(1), many(ints(256 * MiB));
    const Twin too_short(std::as_writable_bytes(std::span(one)), true);
    const int count = int(many.size());
    const int error = with_errors_returned(MPI_COMM_SELF, [&] {
        return MPI_Allgather(too_short.address(), count, MPI_INT, many.data(), count, MPI_INT, MPI_COMM_SELF);
    });
    EXPECT(error == MPI_ERR_OTHER, "error %d", error);
}

using Check = void(const Communicator&);
const std::map<std::string_view, Check*> checks{
    {"table", [](const Communicator& world) { table(world, all_forms); }},
    {"blocking_table", [](const Communicator& world) { table(world, std::span(all_forms).first(1)); }},
    {"short_blocks_are_staged_together", short_blocks_are_staged_together},
    {"reductions_are_pipelined", reductions_are_pipelined},
    {"long_calls_are_right", long_calls_are_right},
    {"long_reductions_are_right", long_reductions_are_right},
    {"awkward_calls_cost_few_copies", awkward_calls_cost_few_copies},
    {"a_host_writer_costs_few_copies", a_host_writer_costs_few_copies},
    {"host_buffers_use_shared_memory", host_buffers_use_shared_memory},
    {"reduce_local_is_staged", reduce_local_is_staged},
    {"a_failed_copy_is_an_error", a_failed_copy_is_an_error},
    {"a_refused_copy_is_an_error", a_refused_copy_is_an_error}};

} // namespace
} // namespace mpi_test

int main(int argc, char** argv) {
    using namespace mpi_test;
    EXPECT(Device::chosen(), "set TEST_DEVICE to mock or cuda");
    start_mpi();
    {
        const Communicator world(MPI_COMM_WORLD, "MPI_COMM_WORLD");
        for (const char* name : std::span(argv, argc).subspan(1)) {
            EXPECT(checks.contains(name), "there is no check %s", name);
            announce(name);
            checks.at(name)(world);
            if (world.rank == 0) std::printf("ok: %s\n", name);
        }
    }
    MPI_Finalize();
}
