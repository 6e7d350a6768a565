// Small MPI programs, some of them wrong on purpose. The drivers look at what simx says about them.
#include <mpi.h>

#include <bit>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <thread>
#include <vector>

#if OMPI_MAJOR_VERSION < 5
#include <mpi-ext.h>
#define PERSISTENT(Name) MPIX_##Name##_init
#else
#define PERSISTENT(Name) MPI_##Name##_init
#endif

namespace {

int rank, ranks;
const MPI_Comm world = MPI_COMM_WORLD;

void require(bool holds, const std::string& what) {
    if (holds) return;
    std::fprintf(stderr, "rank %d expected %s\n", rank, what.c_str());
    MPI_Abort(world, 1);
}

void wait_for(MPI_Request& request) {
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void ordered_allreduce() {
    MPI_Op first = MPI_OP_NULL;
    MPI_Op_create([](void* in, void* out, int*, MPI_Datatype*) { *static_cast<int*>(out) = *static_cast<int*>(in); }, 0,
                  &first);
    int value = rank;
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, first, world);
    require(value == 0, "the first rank's value");
    MPI_Op_free(&first);
}

void mixed_calls() {
    std::vector<double> data(1 << 17);
    for (int i = 0; i < 100; ++i) MPI_Allreduce(MPI_IN_PLACE, data.data(), 1, MPI_DOUBLE, MPI_SUM, world);
    for (int i = 0; i < 40; ++i) MPI_Bcast(data.data(), 1 << 17, MPI_DOUBLE, 0, world);
    for (int i = 0; i < 3; ++i) ordered_allreduce();
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibcast(data.data(), 8, MPI_DOUBLE, 0, world, &request);
    wait_for(request);
    if (rank == ranks - 1) MPI_Scan(MPI_IN_PLACE, data.data(), 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF);
}

// Ranks from 2 up come late to a blocking and to a nonblocking gather.
void late_ranks() {
    std::vector<int> all(ranks);
    for (const bool blocking : {true, false}) {
        MPI_Barrier(world);
        if (rank >= 2) std::this_thread::sleep_for(std::chrono::milliseconds(1500));
        all.back() = -1;
        MPI_Request request = MPI_REQUEST_NULL;
        if (blocking)
            MPI_Gather(&rank, 1, MPI_INT, all.data(), 1, MPI_INT, 0, world);
        else
            MPI_Igather(&rank, 1, MPI_INT, all.data(), 1, MPI_INT, 0, world, &request);
        wait_for(request);
        require(rank != 0 || all.back() == ranks - 1, "the late rank's block");
    }
}

// Prints what each counter gains over the mixed calls.
void counters() {
    int level = 0;
    MPI_T_init_thread(MPI_THREAD_SINGLE, &level);
    MPI_T_pvar_session session{};
    MPI_T_pvar_session_create(&session);
    std::map<std::string, MPI_T_pvar_handle> handles;
    for (const std::string name : {"messages", "shared_messages", "receives", "bytes_moved", "fallbacks"}) {
        int index = 0, count = 0;
        require(MPI_T_pvar_get_index(("coll_simx_" + name).c_str(), MPI_T_PVAR_CLASS_COUNTER, &index) == MPI_SUCCESS &&
                    MPI_T_pvar_handle_alloc(session, index, nullptr, &handles[name], &count) == MPI_SUCCESS,
                "the counter " + name);
    }
    mixed_calls();
    for (auto& [name, handle] : handles) {
        unsigned long long value = 0;
        MPI_T_pvar_read(session, handle, &value);
        if (rank == 0) std::printf("%s %llu\n", name.c_str(), value);
        MPI_T_pvar_handle_free(session, &handle);
    }
    MPI_T_pvar_session_free(&session);
    MPI_T_finalize();
}

void wrong_collective() {
    int value = 0;
    for (int i = 0; i < 11; ++i) MPI_Barrier(world);
    if (rank == 0)
        MPI_Bcast(&value, 1, MPI_INT, 0, world);
    else
        MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, world);
}

// Rank 1 departs from the others in one way after another, each on a communicator that is named for it.
void mismatches() {
    const int odd = rank == 1;
    std::vector<int> source(4 * ranks), target(source), ones(ranks, 1), counts(ones), starts(ranks);
    for (int i = 0; i < ranks; ++i) starts[i] = 2 * i;
    counts[0] += odd;
    int *const in = source.data(), *const out = target.data();
    const std::map<std::string, std::function<int(MPI_Comm)>> calls{
        {"root", [&](MPI_Comm c) { return MPI_Bcast(out, 1, MPI_INT, odd, c); }},
        {"bytes", [&](MPI_Comm c) { return MPI_Bcast(out, 1 + odd, MPI_INT, 0, c); }},
        {"operation", [&](MPI_Comm c) { return MPI_Allreduce(in, out, 1, MPI_INT, odd ? MPI_MAX : MPI_SUM, c); }},
        {"datatype", [&](MPI_Comm c) { return MPI_Allreduce(in, out, 1, odd ? MPI_FLOAT : MPI_INT, MPI_SUM, c); }},
        {"in_place", [&](MPI_Comm c) { return MPI_Allreduce(odd ? MPI_IN_PLACE : in, out, 1, MPI_INT, MPI_SUM, c); }},
        {"block", [&](MPI_Comm c) { return MPI_Gather(in, 1 + odd, MPI_INT, out, 1, MPI_INT, 0, c); }},
        {"counts",
         [&](MPI_Comm c) {
             std::vector<int> shifted(ones);
             shifted[odd] = 2;
             return MPI_Reduce_scatter(in, out, shifted.data(), MPI_INT, MPI_SUM, c);
         }},
        {"pair",
         [&](MPI_Comm c) {
             return MPI_Alltoallv(in, counts.data(), starts.data(), MPI_INT, out, ones.data(), starts.data(), MPI_INT,
                                  c);
         }},
        {"request", [&](MPI_Comm c) {
             MPI_Request request = MPI_REQUEST_NULL;
             const int error = MPI_Ibcast(out, 1, MPI_INT, odd, c, &request);
             return error != MPI_SUCCESS ? error : MPI_Wait(&request, MPI_STATUS_IGNORE);
         }}};
    MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN); // which Open MPI 4.1 uses for any collective's request
    for (const auto& [name, call] : calls) {
        MPI_Comm comm = MPI_COMM_NULL;
        MPI_Comm_dup(world, &comm);
        MPI_Comm_set_name(comm, name.c_str());
        MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
        require(call(comm) != MPI_SUCCESS, "an error from the mismatch in " + name);
        require(MPI_Barrier(comm) == MPI_SUCCESS, "a working communicator after the mismatch in " + name);
        MPI_Comm_free(&comm);
    }
}

enum Form { blocking, nonblocking, persistent };

#define REDUCTION(name, Name, ...)                                                                                  \
    {#name, [](const double* in, double* out, int count, Form form, MPI_Request* request) {                         \
         if (form == blocking) MPI_##Name(in, out, count, MPI_DOUBLE, __VA_ARGS__);                                 \
         if (form == nonblocking) MPI_I##name(in, out, count, MPI_DOUBLE, __VA_ARGS__, request);                    \
         if (form == persistent) PERSISTENT(Name)(in, out, count, MPI_DOUBLE, __VA_ARGS__, MPI_INFO_NULL, request); \
     }}

// Sums whose last bits depend on the order of addition. The inputs repeat along the vector, so the results must too,
// at every count and in every form. Prints a digest to compare between jobs.
void sums() {
    const std::map<std::string, void (*)(const double*, double*, int, Form, MPI_Request*)> reductions{
        REDUCTION(allreduce, Allreduce, MPI_SUM, world), REDUCTION(reduce, Reduce, MPI_SUM, ranks / 2, world),
        REDUCTION(reduce_scatter_block, Reduce_scatter_block, MPI_SUM, world), REDUCTION(scan, Scan, MPI_SUM, world),
        REDUCTION(exscan, Exscan, MPI_SUM, world)};
    constexpr int period = 13, longest = 700 * period;
    std::mt19937_64 dice(rank);
    std::vector<double> in(longest * ranks);
    for (size_t i = 0; i < in.size(); ++i) in[i] = i < period ? std::ldexp(double(dice()), -rank % 5) : in[i - period];

    unsigned long long digest = 0, all = 0;
    for (const auto& [name, issue] : reductions) {
        std::vector<double> first;
        for (const auto& [count, form] : {std::pair{period, blocking},
                                          {longest, blocking},
                                          {1, nonblocking},
                                          {50 * period, nonblocking},
                                          {3 * period, persistent}}) {
            if (count == 1 && name == "reduce_scatter_block") continue; // its blocks would start within a period
            std::vector<double> out(count);
            MPI_Request request = MPI_REQUEST_NULL;
            issue(in.data(), out.data(), count, form, &request);
            if (form == persistent) MPI_Start(&request);
            wait_for(request);
            if (form == persistent) MPI_Request_free(&request);
            if (name == "exscan" && rank == 0) continue;
            if (first.empty()) first = out;
            for (int i = 0; i < count; ++i)
                if (out[i] != first[i % period]) require(false, "the same bits throughout " + name);
        }
        for (const double sum : first)
            digest = (digest + rank + std::bit_cast<unsigned long long>(sum)) * 1099511628211;
    }
    MPI_Reduce(&digest, &all, 1, MPI_UNSIGNED_LONG_LONG, MPI_BXOR, 0, world);
    if (rank == 0) std::printf("digest %016llx\n", all);
}

} // namespace

int main(int argc, char** argv) {
    const std::map<std::string, void (*)()> scenarios{
        {"mixed_calls", mixed_calls},           {"late_ranks", late_ranks}, {"counters", counters},
        {"wrong_collective", wrong_collective}, {"mismatches", mismatches}, {"sums", sums}};
    std::atexit([] {
        int finalized = 0;
        MPI_Finalized(&finalized);
        if (!finalized) std::puts("exit handler ran");
    });
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(world, &rank);
    MPI_Comm_size(world, &ranks);
    require(argc == 2 && scenarios.contains(argv[1]), "the name of a scenario");
    scenarios.at(argv[1])();
    MPI_Finalize();
    if (rank == 0) std::puts("finished");
}
