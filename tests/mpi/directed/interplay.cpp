// Other parts of MPI, which call collectives themselves or make communicators in their own ways.
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <thread>

#include "directed.hpp"

namespace mpi_test {
namespace {

// MPI_Dist_graph_create sends with tags that lie among those of nonblocking collectives.
TEST(interplay, graph_creation_among_pending_calls) {
    const auto comm = duplicate_world();
    std::vector<std::unique_ptr<CheckedCall>> pending;
    for (const Recipe& recipe : every_call(request_forms)) {
        pending.push_back(std::make_unique<CheckedCall>(recipe, *comm));
        pending.back()->start();
    }
    const int one = 1;
    const int next = (comm->rank + 1) % comm->size;
    MPI_Comm ring;
    MPI_Dist_graph_create(comm->handle, 1, &comm->rank, &one, &next, &one, MPI_INFO_NULL, 0, &ring);
    for (const auto& call : pending) call->finish();

    int previous = -1;
    MPI_Neighbor_allgather(&comm->rank, 1, MPI_INT, &previous, 1, MPI_INT, ring);
    EXPECT((previous + 1) % comm->size == comm->rank, "the ring's previous rank is %d", previous);
    MPI_Comm_free(&ring);
}

TEST(interplay, windows) {
    const auto comm = duplicate_world();
    int* cell = nullptr;
    MPI_Win window;
    MPI_Win_allocate(sizeof *cell, sizeof *cell, MPI_INFO_NULL, comm->handle, static_cast<void*>(&cell), &window);
    for (int round = 0; round < warm_calls; ++round) {
        const int value = round + comm->rank;
        MPI_Win_fence(0, window);
        MPI_Put(&value, 1, MPI_INT, (comm->rank + 1) % comm->size, 0, 1, MPI_INT, window);
        MPI_Win_fence(0, window);
        EXPECT(*cell == round + (comm->rank + comm->size - 1) % comm->size, "round %d puts %d", round, *cell);
    }
    MPI_Win_free(&window);
}

// Ranks write the columns of a matrix, and each reads all of it.
TEST(interplay, file_io) {
    constexpr int rows = 3000;
    const auto comm = duplicate_world();
    char path[1024];
    std::snprintf(path, sizeof path, "%s/simx-test-%d", std::filesystem::temp_directory_path().c_str(), getpid());
    MPI_Bcast(path, sizeof path, MPI_CHAR, 0, comm->handle);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File file;
    MPI_File_open(comm->handle, path, MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);

    MPI_Datatype column;
    MPI_Type_vector(rows, 1, comm->size, MPI_INT, &column);
    MPI_Type_commit(&column);
    std::vector<int> values(rows);
    for (int row = 0; row < rows; ++row) values[row] = row * comm->size + comm->rank;
    MPI_File_set_view(file, comm->rank * MPI_Offset{sizeof(int)}, MPI_INT, column, "native", MPI_INFO_NULL);
    MPI_File_write_all(file, values.data(), rows, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_sync(file);
    MPI_Barrier(comm->handle);
    MPI_File_sync(file);

    values.assign(rows * comm->size, -1);
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    MPI_File_read_all(file, values.data(), rows * comm->size, MPI_INT, MPI_STATUS_IGNORE);
    for (int i = 0; i < rows * comm->size; ++i) EXPECT(values[i] == i, "number %d in the file is %d", i, values[i]);
    MPI_File_close(&file);
    MPI_Type_free(&column);
}

// The children run this same test.
TEST(spawn, joined_jobs) {
    MPI_Comm joined;
    MPI_Comm_get_parent(&joined);
    const bool is_child = joined != MPI_COMM_NULL;
    if (!is_child) {
        char test[] = "joined_jobs";
        char* arguments[] = {test, nullptr};
        MPI_Comm_spawn(std::filesystem::canonical("/proc/self/exe").c_str(), arguments, 2, MPI_INFO_NULL, 0,
                       MPI_COMM_WORLD, &joined, MPI_ERRCODES_IGNORE);
    }
    Communicator both(joined, "parents and children", is_child);
    check_every_call(both);

    MPI_Comm merged;
    MPI_Intercomm_merge(joined, is_child, &merged);
    check_every_call(Communicator(merged, "parents and children, merged"));
    MPI_Comm_disconnect(&both.handle);
}

TEST(threads, threads_on_different_communicators) {
    std::vector<CommunicatorPointer> comms(3);
    for (auto& comm : comms) comm = duplicate_world();
    std::vector<std::jthread> threads;
    threads.reserve(comms.size());
    for (const auto& comm : comms) {
        threads.emplace_back([&comm] {
            warm_up(*comm);
            check_every_call(*comm);
            CheckedCall({collective_named("allreduce"), Form::persistent, 1, 5000}, *comm).run(warm_calls);
        });
    }
}

#if OMPI_MAJOR_VERSION >= 5
// PMIx drops a rank that is still closing one session from the start-up fence of the next. So all meet in between,
// without MPI, in a folder of the job's own.
void meet(const char* occasion, int rank, int size) {
    const auto folder = std::filesystem::temp_directory_path() / text("%s of %s", occasion, getenv("PMIX_NAMESPACE"));
    std::filesystem::create_directories(folder / std::to_string(rank));
    while (std::distance(std::filesystem::directory_iterator(folder), {}) < size) usleep(1000);
}

// There is no MPI_COMM_WORLD, and the second session opens the component again.
TEST(sessions, sessions_without_a_world) {
    for (const char* name : {"first session", "second session"}) {
        announce(name);
        MPI_Session session;
        MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
        MPI_Group group;
        MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
        MPI_Comm handle;
        MPI_Comm_create_from_group(group, name, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &handle);
        MPI_Group_free(&group);
        Communicator comm(handle, name);
        warm_up(comm);
        check_every_call(comm);
        comm.free_handle();
        MPI_Session_finalize(&session);
        meet(name, comm.rank, comm.size);
    }
}
#endif

} // namespace
} // namespace mpi_test
