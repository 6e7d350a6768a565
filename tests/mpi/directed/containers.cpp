// What a container does to a job: it refuses system calls, or kills a rank.
// A refusal cannot be undone, so each of these tests needs a job of its own.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <optional>

#include "directed.hpp"
#include "usage.hpp"

namespace mpi_test {
namespace {

// Makes a system call of this process fail from now on: always, or for one value of its third argument.
void refuse(unsigned system_call, unsigned error, std::optional<unsigned> third = {}) {
    sock_filter filter[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                            BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, system_call, 0, 4),
                            BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
                            BPF_STMT(BPF_ALU | BPF_AND | BPF_K, third ? ~0U : 0U),
                            BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, third.value_or(0), 0, 1),
                            BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
                            BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    const sock_fprog program{std::size(filter), filter};
    EXPECT(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0,
           "cannot install a seccomp filter: %s", std::strerror(errno));
}

void check_long_calls(const Communicator& comm) {
    const Operation dense = user_operation({MPI_DOUBLE}, true);
    uint64_t seed = 0;
    for (const Collective& collective : collectives_without_topology()) {
        ++seed;
        CheckedCall({collective, all_forms[seed % 2], seed, mebibyte, 0, &dense}, comm).run(2);
    }
}

void refuse_peer_memory_to_one_rank() {
    if (rank_in(MPI_COMM_WORLD) != 1) return;
    refuse(SYS_process_vm_readv, EPERM);
    refuse(SYS_process_vm_writev, EPERM);
}

// Enough long messages without gaps for simx to try each way of moving them.
void check_many_long_messages(const Communicator& comm) {
    constexpr int count = mebibyte / sizeof(int);
    std::vector<int> input(size_t{count} * comm.size);
    std::vector<int> output(input.size());
    for (int round = 0; round < warm_calls; ++round) {
        std::ranges::fill(input, round * comm.size + comm.rank);
        MPI_Alltoall(input.data(), count, MPI_INT, output.data(), count, MPI_INT, comm.handle);
        for (int peer = 0; peer < comm.size; ++peer)
            EXPECT(std::ranges::count(std::span(output).subspan(size_t{count} * peer, count),
                                      round * comm.size + peer) == count,
                   "alltoall %d has a wrong block from rank %d", round, peer);
    }
}

TEST(containers, peer_memory_is_refused_from_the_start) {
    refuse_peer_memory_to_one_rank();
    check_many_long_messages(*duplicate_world());
}

// The readers of an absent root try to fetch its data, whichever way has proved fastest.
void check_bcast_from_absent_root(const Communicator& comm) {
    std::vector<char> data(16 * mebibyte, comm.rank == 0 ? 'r' : 0);
    MPI_Request request;
    MPI_Barrier(comm.handle);
    MPI_Ibcast(data.data(), int(data.size()), MPI_CHAR, 0, comm.handle, &request);
    if (comm.rank == 0) usleep(500'000);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(std::ranges::count(data, 'r') == std::ssize(data), "the data is wrong");
}

// One rank loses access to its peers' memory after simx has had the chance to use it.
TEST(containers, peer_memory_is_refused_later) {
    const auto comm = duplicate_world();
    warm_up(*comm);
    check_many_long_messages(*comm);
    refuse_peer_memory_to_one_rank();
    check_bcast_from_absent_root(*comm);
    check_long_calls(*comm);
    check_many_long_messages(*duplicate_world());
}

TEST(containers, shared_memory_is_full_on_one_rank) {
    if (rank_in(MPI_COMM_WORLD) == 1) refuse(SYS_madvise, ENOMEM, MADV_POPULATE_WRITE);
    cold_and_warm(check_every_call);
}

// For pools that are System V segments.
TEST(containers, one_rank_cannot_attach) {
    if (rank_in(MPI_COMM_WORLD) == 1) refuse(SYS_shmat, EACCES);
    cold_and_warm(check_every_call);
}

// Prints what is behind this job's shared memory, for the driver to look for once the job is gone.
void list_shared_memory() {
    for (const Mapping& mapping : mappings())
        if (mapping.is_shared && mapping.path.starts_with('/'))
            std::printf("mapped %ld %s\n", mapping.inode, mapping.path.c_str());
    std::fflush(stdout);
}

// Rank 1 sends the signal, and leaves the others waiting in a collective.
void end_job(pid_t process, int signal) {
    const auto comm = duplicate_world();
    warm_up(*comm);
    list_shared_memory();
    MPI_Barrier(comm->handle);
    if (comm->rank == 1) {
        kill(process, signal);
        pause();
    }
    MPI_Barrier(comm->handle);
    fail("a barrier ended without rank 1");
}

TEST(containers, a_rank_is_killed) {
    end_job(getpid(), SIGKILL);
}

TEST(containers, mpirun_is_interrupted) {
    end_job(getppid(), SIGINT);
}

void expect_private(const Mapping& pool) {
    const char* name = pool.path.c_str();
    unsigned mode = 0;
    if (pool.path.starts_with("/SYSV")) {
        shmid_ds segment{};
        EXPECT(shmctl(pool.inode, IPC_STAT, &segment) == 0, "cannot inspect %s: %s", name, std::strerror(errno));
        EXPECT(segment.shm_perm.mode & SHM_DEST, "%s is not marked for removal", name);
        mode = segment.shm_perm.mode;
    } else {
        EXPECT(pool.path.ends_with(" (deleted)"), "%s still has its name", name);
        struct stat file{};
        if (stat(("/proc/self/map_files/" + pool.range).c_str(), &file) != 0) return; // only root may look
        mode = file.st_mode;
    }
    EXPECT((mode & ACCESSPERMS) == (S_IRUSR | S_IWUSR), "%s has mode %o", name, mode & ACCESSPERMS);
}

TEST(containers, only_the_user_can_open_the_memory) {
    warm_up(*duplicate_world());
    for (const Mapping& pool : pools()) expect_private(pool);
    list_shared_memory();
}

// Shows that the driver has made the situation that it means to test.
TEST(containers, the_process_is_not_dumpable) {
    EXPECT(prctl(PR_GET_DUMPABLE) != 1, "the process is dumpable");
}

} // namespace
} // namespace mpi_test
