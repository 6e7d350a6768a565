// ULFM, which Open MPI has from version 5. The last rank never joins a call that the others are already waiting in.
#include <csignal>
#include <cstdio>

#include "directed.hpp"

#if OMPI_MAJOR_VERSION >= 5
#include <mpi-ext.h>
#include <unistd.h>

namespace mpi_test {
namespace {

// Returns the class of the error that the waiting ranks get.
int desert_allreduce(const Communicator& comm, Form form, int count, const std::function<void()>& desert) {
    std::vector<int> values(count);
    Call call("allreduce", form, {{MPI_IN_PLACE}, {values.data(), count, MPI_INT}, MPI_SUM, 0, comm.handle});
    warm_up(comm);
    MPI_Comm_set_errhandler(comm.handle, MPI_ERRORS_RETURN);
    if (comm.rank == comm.size - 1) {
        usleep(200'000); // the bindings would catch a failure that precedes the call
        desert();
    }
    int error = call.run();
    MPI_Error_class(error, &error);
    return error;
}

void check_survivors(const Communicator& comm, int expected) {
    MPI_Comm handle;
    MPIX_Comm_shrink(comm.handle, &handle);
    const Communicator survivors(handle, "the survivors");
    EXPECT(survivors.size == expected, "%d ranks survive", survivors.size);
    warm_up(survivors);
}

TEST(fault_tolerance, revoking_ends_a_call) {
    for (const Form form : all_forms) {
        for (const int count : {1, 100'000}) {
            const auto comm = duplicate_world();
            const int error = desert_allreduce(*comm, form, count, [&] { MPIX_Comm_revoke(comm->handle); });
            EXPECT(error == MPIX_ERR_REVOKED, "%s allreduce of %d gives error class %d", name_of(form), count, error);
            check_survivors(*comm, comm->size);
        }
    }
}

TEST(fault_tolerance, a_death_ends_a_call) {
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    const auto comm = duplicate_world();
    const int error = desert_allreduce(*comm, Form::blocking, 100'000, [] { std::raise(SIGKILL); });
    EXPECT(error == MPIX_ERR_PROC_FAILED, "allreduce gives error class %d", error);
    check_survivors(*comm, comm->size - 1);
    std::puts("survived");
}

} // namespace
} // namespace mpi_test
#endif
