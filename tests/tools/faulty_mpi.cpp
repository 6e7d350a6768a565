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

// The ranks are combined in reverse, which is right only for an operation that commutes.
int MPI_Reduce(const void* send, void* receive, int count, MPI_Datatype type, MPI_Op op, int root, MPI_Comm comm) {
    int rank = 0;
    int ranks = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    MPI_Comm reversed = MPI_COMM_NULL;
    MPI_Comm_split(comm, 0, ranks - rank, &reversed);
    const int status = PMPI_Reduce(send, receive, count, type, op, ranks - 1 - root, reversed);
    MPI_Comm_free(&reversed);
    return status;
}
