// What a container does to a job: it refuses system calls, or kills a rank.
// A refusal cannot be undone, so each of these tests needs a job of its own.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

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

// One rank loses access to its peers' memory after simx has had the chance to use it.
TEST(containers, peer_memory_is_refused) {
    const auto comm = duplicate_world();
    warm_up(*comm);
    check_long_calls(*comm);
    if (comm->rank == 1) {
        refuse(SYS_process_vm_readv, EPERM);
        refuse(SYS_process_vm_writev, EPERM);
    }
    check_long_calls(*comm);
    cold_and_warm(check_long_calls);
}

TEST(containers, shared_memory_is_full_on_one_rank) {
    if (rank_in(MPI_COMM_WORLD) == 1) refuse(SYS_fallocate, ENOSPC);
    cold_and_warm(check_every_call);
}

// Prints the files behind this job's shared memory, for the driver to look for once the job is gone.
TEST(containers, a_rank_is_killed) {
    const auto comm = duplicate_world();
    warm_up(*comm);
    for (const std::string& mapping : mappings())
        if (const size_t path = mapping.find('/'); mapping.find(" rw-s ") < path && path != std::string::npos)
            std::printf("mapped %s\n", &mapping[path]);
    std::fflush(stdout);
    MPI_Barrier(comm->handle);
    if (comm->rank == 1) std::raise(SIGKILL);
}

} // namespace
} // namespace mpi_test
