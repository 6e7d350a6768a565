// Any collective in any form, behind one interface.
#pragma once

#include <mpi.h>

#include <array>
#include <span>

namespace mpi_test {

enum class Form { blocking, nonblocking, persistent };
inline constexpr std::array all_forms{Form::blocking, Form::nonblocking, Form::persistent};
inline constexpr std::array request_forms{Form::nonblocking, Form::persistent};
const char* name_of(Form form);

// Calls the one of three functions that has the form.
int issue(Form form, MPI_Request* request, auto blocking, auto nonblocking, auto persistent, auto... arguments) {
    if (form == Form::blocking) return blocking(arguments...);
    if (form == Form::nonblocking) return nonblocking(arguments..., request);
    return persistent(arguments..., MPI_INFO_NULL, request);
}

// Buffers are given as one count, as counts and displacements (v), or with a datatype per block too (w).
enum class Blocks { regular, v, w };

// Who sends to whom.
enum class Pattern {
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
    exscan,
    neighbor_allgather,
    neighbor_alltoall
};

struct Side {
    void* buffer = nullptr;
    int count = 0;
    MPI_Datatype type = MPI_DATATYPE_NULL;
    const int* counts = nullptr;
    const int* displacements = nullptr;
    const MPI_Aint* wide_displacements = nullptr; // for neighbor_alltoallw
    const MPI_Datatype* types = nullptr;
};

// A bcast takes its buffer, and a reduction its count and datatype, from `receive`.
struct Arguments {
    Side send{};
    Side receive{};
    MPI_Op op = MPI_OP_NULL;
    int root = 0;
    MPI_Comm comm = MPI_COMM_WORLD;
};

struct Collective {
    const char* name;
    Pattern pattern;
    Blocks blocks;
    int (*issue)(Form, const Arguments&, MPI_Request*);

    bool is_reduction() const { return pattern >= Pattern::reduce && pattern <= Pattern::exscan; }
    bool is_prefix() const { return pattern == Pattern::scan || pattern == Pattern::exscan; }
    bool needs_topology() const { return pattern >= Pattern::neighbor_allgather; }
    bool has_root() const {
        return (pattern >= Pattern::bcast && pattern <= Pattern::scatter) || pattern == Pattern::reduce;
    }
};

std::span<const Collective> all_collectives();
std::span<const Collective> collectives_without_topology();
const Collective& collective_named(const char* name);

// A call that can be repeated. A blocking one is complete when `start` returns.
class Call {
  public:
    Call(const Collective& collective, Form form, const Arguments& arguments);
    Call(const char* collective, Form form, const Arguments& arguments)
        : Call(collective_named(collective), form, arguments) {}
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

    int start();
    int wait();
    bool test();

    // Starts and waits; returns the first error.
    int run();

  private:
    const Collective& collective_;
    Form form_;
    Arguments arguments_;
    MPI_Request request_ = MPI_REQUEST_NULL;
};

} // namespace mpi_test
