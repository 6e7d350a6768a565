#include "collectives.hpp"

// Open MPI 4 has the persistent collectives as an extension.
#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION < 5
#include <mpi-ext.h>
#define PERSISTENT(Name) MPIX_##Name##_init
#else
#define PERSISTENT(Name) MPI_##Name##_init
#endif

// The three forms share their leading arguments, which are written here in terms of `a`.
#define COLLECTIVE(name, Name, flow, blocks, ...)                                                 \
    {#name, Flow::flow, Blocks::blocks, [](const Arguments& a, Form form, MPI_Request* request) { \
         switch (form) {                                                                          \
             case Form::blocking: MPI_##Name(__VA_ARGS__); break;                                 \
             case Form::nonblocking: MPI_I##name(__VA_ARGS__, request); break;                    \
             case Form::persistent: PERSISTENT(Name)(__VA_ARGS__, MPI_INFO_NULL, request); break; \
         }                                                                                        \
     }}

#define SEND a.send, a.count, a.type
#define RECEIVE a.receive, a.count, a.type
#define SEND_V a.send, a.sent->counts.data(), a.sent->displacements.data(), a.type
#define RECEIVE_V a.receive, a.received->counts.data(), a.received->displacements.data(), a.type
#define SEND_W(offsets) a.send, a.sent->counts.data(), a.sent->offsets.data(), a.sent->types.data()
#define RECEIVE_W(offsets) a.receive, a.received->counts.data(), a.received->offsets.data(), a.received->types.data()

namespace simx::bench {

std::span<const Collective> collectives() {
    static const Collective all[]{
        COLLECTIVE(allgather, Allgather, allgather, equal, SEND, RECEIVE, a.comm),
        COLLECTIVE(allgatherv, Allgatherv, allgather, counted, SEND, RECEIVE_V, a.comm),
        COLLECTIVE(allreduce, Allreduce, allreduce, equal, a.send, RECEIVE, a.op, a.comm),
        COLLECTIVE(alltoall, Alltoall, alltoall, equal, SEND, RECEIVE, a.comm),
        COLLECTIVE(alltoallv, Alltoallv, alltoall, counted, SEND_V, RECEIVE_V, a.comm),
        COLLECTIVE(alltoallw, Alltoallw, alltoall, typed, SEND_W(byte_displacements), RECEIVE_W(byte_displacements),
                   a.comm),
        COLLECTIVE(barrier, Barrier, barrier, equal, a.comm),
        COLLECTIVE(bcast, Bcast, bcast, equal, RECEIVE, a.root, a.comm),
        COLLECTIVE(exscan, Exscan, exscan, equal, a.send, RECEIVE, a.op, a.comm),
        COLLECTIVE(gather, Gather, gather, equal, SEND, RECEIVE, a.root, a.comm),
        COLLECTIVE(gatherv, Gatherv, gather, counted, SEND, RECEIVE_V, a.root, a.comm),
        COLLECTIVE(reduce, Reduce, reduce, equal, a.send, RECEIVE, a.op, a.root, a.comm),
        COLLECTIVE(reduce_scatter, Reduce_scatter, reduce_scatter, counted, a.send, a.receive, a.sent->counts.data(),
                   a.type, a.op, a.comm),
        COLLECTIVE(reduce_scatter_block, Reduce_scatter_block, reduce_scatter, equal, a.send, RECEIVE, a.op, a.comm),
        COLLECTIVE(scan, Scan, scan, equal, a.send, RECEIVE, a.op, a.comm),
        COLLECTIVE(scatter, Scatter, scatter, equal, SEND, RECEIVE, a.root, a.comm),
        COLLECTIVE(scatterv, Scatterv, scatter, counted, SEND_V, RECEIVE, a.root, a.comm),
        COLLECTIVE(neighbor_allgather, Neighbor_allgather, allgather, equal, SEND, RECEIVE, a.comm),
        COLLECTIVE(neighbor_allgatherv, Neighbor_allgatherv, allgather, counted, SEND, RECEIVE_V, a.comm),
        COLLECTIVE(neighbor_alltoall, Neighbor_alltoall, alltoall, equal, SEND, RECEIVE, a.comm),
        COLLECTIVE(neighbor_alltoallv, Neighbor_alltoallv, alltoall, counted, SEND_V, RECEIVE_V, a.comm),
        COLLECTIVE(neighbor_alltoallw, Neighbor_alltoallw, alltoall, typed, SEND_W(addresses), RECEIVE_W(addresses),
                   a.comm),
    };
    return all;
}

} // namespace simx::bench
