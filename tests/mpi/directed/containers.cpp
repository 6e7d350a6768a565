// What a container does to a job: it refuses system calls, or kills a rank.
// A refusal cannot be undone, so each of these tests needs a job of its own.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "directed.hpp"
#include "usage.hpp"

namespace mpi_test {
namespace {

// Makes a system call of this process fail from now on.
void refuse(unsigned system_call, unsigned error) {
    sock_filter filter[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                            BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, system_call, 0, 1),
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

// One rank loses access to its peers' memory after simx has had the chance to use it.
TEST(containers, peer_memory_is_refused_later) {
    const auto comm = duplicate_world();
    warm_up(*comm);
    check_many_long_messages(*comm);
    refuse_peer_memory_to_one_rank();
    check_long_calls(*comm);
    check_many_long_messages(*duplicate_world());
}

TEST(containers, shared_memory_is_full_on_one_rank) {
    if (rank_in(MPI_COMM_WORLD) == 1) refuse(SYS_fallocate, ENOSPC);
    cold_and_warm(check_every_call);
}

// Prints the files behind this job's shared memory, for the driver to look for once the job is gone.
// Rank 1 then sends the signal, and leaves the others waiting in a collective.
void end_job(pid_t process, int signal) {
    const auto comm = duplicate_world();
    warm_up(*comm);
    for (const std::string& mapping : mappings())
        if (const size_t path = mapping.find('/'); mapping.find(" rw-s ") < path && path != std::string::npos)
            std::printf("mapped %s\n", &mapping[path]);
    std::fflush(stdout);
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

// /proc/PID/fd is the only way to the memory, as it is linked into no folder.
TEST(containers, only_the_user_can_open_the_memory) {
    namespace fs = std::filesystem;
    warm_up(*duplicate_world());
    int pools = 0;
    for (const fs::path& descriptor : fs::directory_iterator("/proc/self/fd")) {
        if (!fs::read_symlink(descriptor).string().starts_with("/memfd:simx")) continue;
        ++pools;
        EXPECT(fs::hard_link_count(descriptor) == 0, "the memory has a name");
        EXPECT(fs::status(descriptor).permissions() == (fs::perms::owner_read | fs::perms::owner_write),
               "the memory is open to other users");
    }
    EXPECT(pools == 1, "the process has %d pools", pools);
}

} // namespace
} // namespace mpi_test
