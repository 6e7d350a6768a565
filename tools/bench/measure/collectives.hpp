// The collectives: how data flows in each, and how to call it in each form.
#pragma once

#include <mpi.h>

#include <span>
#include <string_view>

#include "layout.hpp"

namespace simx::bench {

enum class Form { blocking, nonblocking, persistent };

enum class Flow {
    barrier,
    bcast,
    gather,
    scatter,
    allgather,
    alltoall,
    reduce,
    allreduce,
    reduce_scatter,
    scan,
    exscan
};

// What a call says about each block: nothing, its count (the v calls), or its count and type (the w calls).
enum class Blocks { equal, counted, typed };

struct Arguments {
    const void* send;
    void* receive;
    int count; // of this rank's own block
    MPI_Datatype type;
    const Layout* sent;
    const Layout* received;
    MPI_Op op;
    int root;
    MPI_Comm comm;
};

struct Collective {
    std::string_view name;
    Flow flow;
    Blocks blocks;
    // Makes the blocking call, starts the nonblocking one, or creates the persistent request.
    void (*issue)(const Arguments& arguments, Form form, MPI_Request* request);

    bool is_neighborhood() const { return name.starts_with("neighbor_"); }
    bool reduces() const { return flow >= Flow::reduce; }
    bool has_root() const {
        return flow == Flow::bcast || flow == Flow::gather || flow == Flow::scatter || flow == Flow::reduce;
    }
    bool works_in_place() const { return flow != Flow::barrier && flow != Flow::bcast && !is_neighborhood(); }
};

std::span<const Collective> collectives();

} // namespace simx::bench
