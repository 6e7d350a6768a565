/* A collective call as a host describes it to the core. */
#ifndef SIMX_CALL_H
#define SIMX_CALL_H
/* NOLINTBEGIN(modernize-*): this is C */

#include "simx/host.h"

/* clang-format off */
/* Each collective with its facts, which are explained below. */
#define SIMX_COLLECTIVES(X) \
    X(allgather,            SIMX_COMMON_SIZE | SIMX_COMMON_IN_PLACE | SIMX_ONE_INPUT) \
    X(allgatherv,           SIMX_COMMON_SIZE | SIMX_COMMON_IN_PLACE | SIMX_ONE_INPUT | SIMX_COUNTS) \
    X(allreduce,            SIMX_COMMON_SIZE | SIMX_COMMON_IN_PLACE | SIMX_REDUCES) \
    X(alltoall,             SIMX_COMMON_SIZE | SIMX_COMMON_IN_PLACE) \
    X(alltoallv,            SIMX_COMMON_IN_PLACE | SIMX_COUNTS) \
    X(alltoallw,            SIMX_COMMON_IN_PLACE | SIMX_COUNTS | SIMX_TYPES) \
    X(barrier,              0) \
    X(bcast,                SIMX_COMMON_SIZE | SIMX_ROOTED) \
    X(exscan,               SIMX_COMMON_SIZE | SIMX_REDUCES) \
    X(gather,               SIMX_COMMON_SIZE | SIMX_ROOTED) \
    X(gatherv,              SIMX_ROOTED | SIMX_COUNTS) \
    X(reduce,               SIMX_COMMON_SIZE | SIMX_ROOTED | SIMX_REDUCES) \
    X(reduce_scatter,       SIMX_COMMON_SIZE | SIMX_COMMON_IN_PLACE | SIMX_REDUCES | SIMX_COUNTS) \
    X(reduce_scatter_block, SIMX_COMMON_SIZE | SIMX_COMMON_IN_PLACE | SIMX_REDUCES) \
    X(scan,                 SIMX_COMMON_SIZE | SIMX_REDUCES) \
    X(scatter,              SIMX_COMMON_SIZE | SIMX_ROOTED) \
    X(scatterv,             SIMX_ROOTED | SIMX_COUNTS) \
    X(neighbor_allgather,   SIMX_NEIGHBORHOOD | SIMX_ONE_INPUT) \
    X(neighbor_allgatherv,  SIMX_NEIGHBORHOOD | SIMX_ONE_INPUT | SIMX_COUNTS) \
    X(neighbor_alltoall,    SIMX_NEIGHBORHOOD) \
    X(neighbor_alltoallv,   SIMX_NEIGHBORHOOD | SIMX_COUNTS) \
    X(neighbor_alltoallw,   SIMX_NEIGHBORHOOD | SIMX_COUNTS | SIMX_TYPES)

#define SIMX_ENUMERATOR(name, facts) simx_##name,
typedef enum simx_collective { SIMX_COLLECTIVES(SIMX_ENUMERATOR) SIMX_COLLECTIVE_COUNT } simx_collective;

typedef enum simx_fact {
    SIMX_ROOTED = 1 << 0,
    SIMX_REDUCES = 1 << 1,
    SIMX_COMMON_SIZE = 1 << 2,     /* all ranks know the size, so it can steer the choice of an algorithm */
    SIMX_COMMON_IN_PLACE = 1 << 3, /* all ranks use MPI_IN_PLACE, or none */
    SIMX_ONE_INPUT = 1 << 4,       /* every peer gets the same block */
    SIMX_COUNTS = 1 << 5,          /* each block has its own count */
    SIMX_TYPES = 1 << 6,           /* ... and its own datatype */
    SIMX_NEIGHBORHOOD = 1 << 7,
} simx_fact;

/* Whether any of `facts` holds. */
static inline bool simx_has(simx_collective collective, unsigned facts) {
#define SIMX_FACTS(name, facts) facts,
    static const unsigned table[] = {SIMX_COLLECTIVES(SIMX_FACTS)};
    return (table[collective] & facts) != 0;
}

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
