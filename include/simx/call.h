/* A collective call as a host describes it to the core. */
#ifndef SIMX_CALL_H
#define SIMX_CALL_H
/* NOLINTBEGIN(modernize-*): this is C */

#include "simx/host.h"

/* clang-format off */
#define SIMX_COLLECTIVES(X) \
    X(allgather) X(allgatherv) X(allreduce) X(alltoall) X(alltoallv) X(alltoallw) X(barrier) X(bcast) X(exscan) \
    X(gather) X(gatherv) X(reduce) X(reduce_scatter) X(reduce_scatter_block) X(scan) X(scatter) X(scatterv) \
    X(neighbor_allgather) X(neighbor_allgatherv) X(neighbor_alltoall) X(neighbor_alltoallv) X(neighbor_alltoallw)

#define SIMX_ENUMERATOR(name) simx_##name,
typedef enum simx_collective { SIMX_COLLECTIVES(SIMX_ENUMERATOR) SIMX_COLLECTIVE_COUNT } simx_collective;

typedef enum simx_operator {
    SIMX_HOST_OPERATOR, /* a user's function, or anything else that only the host can apply */
    SIMX_MAX, SIMX_MIN, SIMX_SUM, SIMX_PROD, SIMX_LAND, SIMX_LOR, SIMX_LXOR, SIMX_BAND, SIMX_BOR, SIMX_BXOR,
    SIMX_MAXLOC, SIMX_MINLOC,
    SIMX_OPERATOR_COUNT
} simx_operator;

typedef enum simx_element {
    SIMX_OTHER_ELEMENT,
    SIMX_INT8, SIMX_INT16, SIMX_INT32, SIMX_INT64, SIMX_UINT8, SIMX_UINT16, SIMX_UINT32, SIMX_UINT64,
    SIMX_FLOAT, SIMX_DOUBLE, SIMX_LONG_DOUBLE, SIMX_QUAD,
    SIMX_FLOAT_COMPLEX, SIMX_DOUBLE_COMPLEX, SIMX_LONG_DOUBLE_COMPLEX, SIMX_QUAD_COMPLEX,
    SIMX_SHORT_INT, SIMX_INT_INT, SIMX_LONG_INT, SIMX_FLOAT_INT, SIMX_DOUBLE_INT, SIMX_LONG_DOUBLE_INT,
    SIMX_FLOAT_FLOAT, SIMX_DOUBLE_DOUBLE,
    SIMX_ELEMENT_COUNT
} simx_element;
/* clang-format on */

typedef struct simx_op {
    void* handle;
    simx_operator kind;
    simx_element element;
    bool commutes;
} simx_op;

/* An array of int, or of ptrdiff_t if `wide`. */
typedef struct simx_numbers {
    const void* values;
    bool wide;
} simx_numbers;

static inline ptrdiff_t simx_number(const simx_numbers* numbers, int index) {
    return numbers->wide ? ((const ptrdiff_t*)numbers->values)[index] : ((const int*)numbers->values)[index];
}

typedef enum simx_shape {
    SIMX_UNUSED,  /* the call ignores this buffer on this rank, and no other field is read */
    SIMX_REGULAR, /* blocks of `count` elements */
    SIMX_COUNTED, /* blocks of `counts` elements, one after the other */
    SIMX_VARYING, /* ... at `displacements`, in extents */
    SIMX_TYPED    /* ... at `displacements`, in bytes, each of its own type in `types` */
} simx_shape;

typedef struct simx_buffer {
    simx_shape shape;
    void* base;
    size_t count;
    simx_type type;
    simx_numbers counts, displacements;
    simx_type* types;
} simx_buffer;

typedef struct simx_neighbors {
    const int *sources, *destinations; /* negative where there is no neighbour */
    int source_count, destination_count;
    bool cartesian;
} simx_neighbors;

/* Roots on an intercommunicator, beside ranks of the remote group. */
enum { SIMX_ROOT_HERE = -1, SIMX_BYSTANDER = -2 };

typedef struct simx_call {
    simx_collective collective;
    int root;
    bool in_place;             /* the buffer given as MPI_IN_PLACE is SIMX_UNUSED */
    simx_buffer send, receive; /* bcast uses `receive` */
    simx_op op;
    const simx_neighbors* neighbors;
} simx_call;

/* NOLINTEND(modernize-*) */
#endif
