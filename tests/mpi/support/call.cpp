#include "call.hpp"

#if OMPI_MAJOR_VERSION == 4
#include <mpi-ext.h>
#endif

#include <cstring>
#include <string>

#include "harness.hpp"

namespace mpi_test {
namespace {

#if OMPI_MAJOR_VERSION == 4
#define PERSISTENT(Name) MPIX_##Name##_init
#else
#define PERSISTENT(Name) MPI_##Name##_init
#endif

// clang-format off
#define COLLECTIVE(name, Name, pattern, blocks, ...)                                                   \
    {#name, Pattern::pattern, Blocks::blocks, [](Form form, const Arguments& a, MPI_Request* request) { \
        return issue(form, request, MPI_##Name, MPI_I##name, PERSISTENT(Name), __VA_ARGS__); }}
// clang-format on

#define REGULAR(side) a.side.buffer, a.side.count, a.side.type
#define V(side) a.side.buffer, a.side.counts, a.side.displacements, a.side.type
#define W(side, displacements) a.side.buffer, a.side.counts, a.side.displacements, a.side.types
#define REDUCTION(count) a.send.buffer, a.receive.buffer, a.receive.count, a.receive.type, a.op

constexpr size_t neighborhood_collectives = 5; // the last ones
constexpr Collective collectives[] = {
    COLLECTIVE(barrier, Barrier, barrier, regular, a.comm),
    COLLECTIVE(bcast, Bcast, bcast, regular, REGULAR(receive), a.root, a.comm),
    COLLECTIVE(gather, Gather, gather, regular, REGULAR(send), REGULAR(receive), a.root, a.comm),
    COLLECTIVE(gatherv, Gatherv, gather, v, REGULAR(send), V(receive), a.root, a.comm),
    COLLECTIVE(scatter, Scatter, scatter, regular, REGULAR(send), REGULAR(receive), a.root, a.comm),
    COLLECTIVE(scatterv, Scatterv, scatter, v, V(send), REGULAR(receive), a.root, a.comm),
    COLLECTIVE(allgather, Allgather, allgather, regular, REGULAR(send), REGULAR(receive), a.comm),
    COLLECTIVE(allgatherv, Allgatherv, allgather, v, REGULAR(send), V(receive), a.comm),
    COLLECTIVE(alltoall, Alltoall, alltoall, regular, REGULAR(send), REGULAR(receive), a.comm),
    COLLECTIVE(alltoallv, Alltoallv, alltoall, v, V(send), V(receive), a.comm),
    COLLECTIVE(alltoallw, Alltoallw, alltoall, w, W(send, displacements), W(receive, displacements), a.comm),
    COLLECTIVE(reduce, Reduce, reduce, regular, REDUCTION(count), a.root, a.comm),
    COLLECTIVE(allreduce, Allreduce, allreduce, regular, REDUCTION(count), a.comm),
    COLLECTIVE(reduce_scatter_block, Reduce_scatter_block, reduce_scatter, regular, REDUCTION(count), a.comm),
    COLLECTIVE(reduce_scatter, Reduce_scatter, reduce_scatter, v, REDUCTION(counts), a.comm),
    COLLECTIVE(scan, Scan, scan, regular, REDUCTION(count), a.comm),
    COLLECTIVE(exscan, Exscan, exscan, regular, REDUCTION(count), a.comm),
    COLLECTIVE(neighbor_allgather, Neighbor_allgather, neighbor_allgather, regular, REGULAR(send), REGULAR(receive),
               a.comm),
    COLLECTIVE(neighbor_allgatherv, Neighbor_allgatherv, neighbor_allgather, v, REGULAR(send), V(receive), a.comm),
    COLLECTIVE(neighbor_alltoall, Neighbor_alltoall, neighbor_alltoall, regular, REGULAR(send), REGULAR(receive),
               a.comm),
    COLLECTIVE(neighbor_alltoallv, Neighbor_alltoallv, neighbor_alltoall, v, V(send), V(receive), a.comm),
    COLLECTIVE(neighbor_alltoallw, Neighbor_alltoallw, neighbor_alltoall, w, W(send, wide_displacements),
               W(receive, wide_displacements), a.comm),
};

} // namespace

const char* name_of(Form form) {
    return std::array{"blocking", "nonblocking", "persistent"}[static_cast<size_t>(form)];
}

std::span<const Collective> all_collectives() {
    return collectives;
}

std::span<const Collective> collectives_without_topology() {
    return all_collectives().first(std::size(collectives) - neighborhood_collectives);
}

const Collective& collective_named(const char* name) {
    for (const Collective& collective : collectives)
        if (std::strcmp(collective.name, name) == 0) return collective;
    std::string names;
    for (const Collective& collective : collectives) names.append(" ").append(collective.name);
    fail("no collective is called '%s'; the choices are%s", name, names.c_str());
}

Call::Call(const Collective& collective, Form form, const Arguments& arguments)
    : collective_(collective), form_(form), arguments_(arguments) {
    if (form == Form::persistent) collective.issue(form, arguments, &request_);
}

Call::~Call() {
    if (request_ != MPI_REQUEST_NULL) MPI_Request_free(&request_);
}

int Call::start() {
    return form_ == Form::persistent ? MPI_Start(&request_) : collective_.issue(form_, arguments_, &request_);
}

int Call::wait() {
    return MPI_Wait(&request_, MPI_STATUS_IGNORE);
}

bool Call::test() {
    int complete = 0;
    MPI_Test(&request_, &complete, MPI_STATUS_IGNORE);
    return complete != 0;
}

int Call::run() {
    const int error = start();
    return error == MPI_SUCCESS ? wait() : error;
}

} // namespace mpi_test
