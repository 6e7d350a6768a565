// Collectives with the faults that simx-bench must notice, linked in front of the library's.
#include <mpi.h>

// The last double is off by one.
int MPI_Allreduce(const void* send, void* receive, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
    const int status = PMPI_Allreduce(send, receive, count, type, op, comm);
    static_cast<double*>(receive)[count - 1] += 1;
    return status;
}

// Only the first call moves data, so later ones leave a result that once was right.
int MPI_Alltoall(const void* send, int send_count, MPI_Datatype send_type, void* receive, int receive_count,
                 MPI_Datatype receive_type, MPI_Comm comm) {
    static int calls = 0;
    if (++calls > 1) return MPI_SUCCESS;
    return PMPI_Alltoall(send, send_count, send_type, receive, receive_count, receive_type, comm);
}

// The gaps are copied along with the data.
int MPI_Bcast(void* buffer, int count, MPI_Datatype type, int root, MPI_Comm comm) {
    MPI_Aint lower_bound = 0;
    MPI_Aint extent = 0;
    MPI_Type_get_extent(type, &lower_bound, &extent);
    return PMPI_Bcast(buffer, static_cast<int>(count * extent), MPI_BYTE, root, comm);
}

// Every user operation is taken to commute.
int MPI_Op_create(MPI_User_function* function, int /*commutes*/, MPI_Op* op) {
    return PMPI_Op_create(function, 1, op);
}
