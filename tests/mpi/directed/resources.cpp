// Memory, mappings and descriptors stay bounded.
#include <algorithm>
#include <cstdio>

#include "directed.hpp"
#include "plain_call.hpp"
#include "usage.hpp"

namespace mpi_test {
namespace {

// Stays in MPI, so that whatever peers send arrives and has to be kept.
void fall_behind(MPI_Comm comm) {
    int found = 0;
    for (const double start = MPI_Wtime(); MPI_Wtime() - start < 0.1;)
        MPI_Iprobe(MPI_ANY_SOURCE, 0, comm, &found, MPI_STATUS_IGNORE);
}

// Rank 0 only sends, and the last rank only receives.
void check_running_ahead(const Collective& collective, Form form, int calls) {
    constexpr int count = 64;
    const auto comm = duplicate_world();
    const int last = comm->size - 1;
    const bool spreads = collective.pattern == Pattern::bcast || collective.pattern == Pattern::scatter;
    std::vector<int> input(count * comm->size);
    std::vector<int> output(input.size());
    int* received = collective.pattern == Pattern::bcast && comm->rank == 0 ? input.data() : output.data();
    Call call(collective, form,
              {{input.data(), count, MPI_INT}, {received, count, MPI_INT}, MPI_MAX, spreads ? 0 : last, comm->handle});

    const PeakGrowth growth;
    for (int round = 0; round < calls; ++round) {
        if (round % 1000 == 0) mention(text("%s %s, call %d", name_of(form), collective.name, round));
        if (comm->rank == last && (round == 0 || round == 2 * warm_calls)) fall_behind(comm->handle);
        std::ranges::fill(input, round);
        call.run();
        EXPECT(comm->rank != last || received[count - 1] == round, "%s %s delivers the data of call %d in call %d",
               name_of(form), collective.name, received[count - 1], round);
    }
    EXPECT(growth.bytes() < 24 * mebibyte, "%s %s ahead of a slow rank takes %ld MiB", name_of(form), collective.name,
           growth.bytes() / mebibyte);
}

TEST(resources, running_ahead_takes_bounded_memory) {
    for (const Form form : all_forms)
        for (const char* name : {"bcast", "gather", "reduce"})
            check_running_ahead(collective_named(name), form, 100'000);
    for (const char* name : {"scatter", "scan"}) check_running_ahead(collective_named(name), Form::blocking, 100'000);
}

void use_and_free(int communicators) {
    for (int made = 0; made < communicators; ++made) {
        announce(text("the use of communicator %d", made));
        const auto comm = duplicate_world();
        int sum = 0;
        Call allreduce("allreduce", all_forms[made % all_forms.size()],
                       {{MPI_IN_PLACE}, {&sum, 1, MPI_INT}, MPI_SUM, 0, comm->handle});
        for (int round = 0; round < warm_calls; ++round) {
            sum = made + round;
            allreduce.run();
            EXPECT(sum == (made + round) * comm->size, "allreduce %d on communicator %d is wrong", round, made);
        }
    }
}

struct Holdings {
    long bytes = resident_bytes();
    long mapped = std::ssize(mappings());
    long descriptors = std::ssize(open_descriptors());

    void expect_growth_below(long byte_limit) const {
        const Holdings now;
        EXPECT(now.bytes - bytes < byte_limit, "memory grew by %ld bytes", now.bytes - bytes);
        EXPECT(now.mapped - mapped < 32, "mappings grew from %ld to %ld", mapped, now.mapped);
        EXPECT(now.descriptors - descriptors < 8, "descriptors grew from %ld to %ld", descriptors, now.descriptors);
    }
};

void check_freed_communicators(int communicators) {
    use_and_free(300);
    const Holdings before;
    use_and_free(communicators);
    before.expect_growth_below(mebibyte);
}

TEST(resources, freed_communicators_leave_nothing) {
    check_freed_communicators(3000);
}

TEST(endurance, communicators_come_and_go_among_thousands) {
    std::vector<CommunicatorPointer> alive(4000);
    const Holdings at_first;
    for (auto& comm : alive) warm_up(*(comm = duplicate_world()));
    at_first.expect_growth_below(std::ssize(alive) * 32 * 1024);
    check_freed_communicators(50'000);
    alive.clear();
    check_freed_communicators(50'000);
}

TEST(resources, idle_communicators_cost_little) {
    use_and_free(3);
    const Holdings before;
    std::vector<CommunicatorPointer> idle(1000);
    for (auto& comm : idle) {
        comm = duplicate_world();
        MPI_Barrier(comm->handle);
    }
    before.expect_growth_below(std::ssize(idle) * 32 * 1024);
}

// Prints the most that any rank needs, which the driver compares with stock Open MPI's.
TEST(footprint, bytes_of_a_used_communicator) {
    use_and_free(3);
    std::vector<CommunicatorPointer> used(2000);
    const long before = resident_bytes();
    for (auto& comm : used) {
        comm = duplicate_world();
        for (const Form form : all_forms) PlainCall("allreduce", form, 16, *comm).run(6);
    }
    long each = (resident_bytes() - before) / std::ssize(used);
    MPI_Allreduce(MPI_IN_PLACE, &each, 1, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
    if (rank_in(MPI_COMM_WORLD) == 0) std::printf("bytes %ld\n", each);
}

} // namespace
} // namespace mpi_test
