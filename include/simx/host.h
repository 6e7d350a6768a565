/* What the core needs from its surroundings. A host defines these functions and is bound at link time: Open MPI in
 * the product, all ranks in one process in the unit tests, SimGrid in the simulator. */
#ifndef SIMX_HOST_H
#define SIMX_HOST_H
/* NOLINTBEGIN(modernize-*): this is C */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct simx_host simx_host;       /* the host's state for one process */
typedef struct simx_network simx_network; /* ... for one communicator */
typedef struct simx_message simx_message; /* ... for one send or receive in flight */

/* Errors of the core are negative. A host's own codes are positive, and come back to it unchanged. */
enum {
    SIMX_SUCCESS = 0,
    SIMX_PENDING = -1,
    SIMX_ERROR_TRUNCATED = -2,
    SIMX_ERROR_MEMORY = -3,
    SIMX_ERROR_MISMATCH = -4,
    SIMX_CANCELLED = -5
};

/* ---- Datatypes and operations ---- */

typedef enum simx_layout {
    SIMX_DENSE,  /* any number of elements are one run of bytes, from true_lb */
    SIMX_PADDED, /* one element is */
    SIMX_GAPPED  /* only the host can reach the bytes: they have gaps, or lie in a device */
} simx_layout;

typedef struct simx_index simx_index; /* the host's aid for finding an offset in a type */

/* What more is known of a buffer that lies in a device, or may. */
typedef struct simx_device {
    simx_layout layout;    /* as it would be in host memory */
    simx_network* network; /* for the host's own use */
    int* failure;          /* if the core sets it, a copy that fails leaves an error there */
} simx_device;

typedef struct simx_type {
    void* handle;
    size_t size;
    ptrdiff_t extent, true_lb, true_extent;
    simx_layout layout;
    bool on_device;
    const simx_index* index;
    simx_device device; /* only if `on_device` */
} simx_type;

/* Copies bytes [offset, offset + size) of the packed form of the elements at `base`. Any offset is allowed. */
void simx_host_pack(const simx_type* type, const void* base, size_t offset, size_t size, void* packed);
void simx_host_unpack(const simx_type* type, void* base, size_t offset, size_t size, const void* packed);
/* The same bytes from some elements to others, both in host memory or both in a device. */
void simx_host_copy(const simx_type* type, void* to, const void* from, size_t offset, size_t size);

/* Leaves `left op right` in `right`. Both hold `count` elements in the type's own layout. */
void simx_host_apply(void* operation, const simx_type* type, const void* left, void* right, size_t count);

/* ---- Messages ----
 * Peers are the ranks of the communicator, followed by those of an intercommunicator's remote group. Tags count from
 * zero. With a null `type`, `count` is in bytes, which may lie in a device. A send that has finished at once leaves
 * `*message` null. */

enum {
    SIMX_SYNCHRONOUS = 1, /* the send ends only once its receive is posted */
    SIMX_FITS = 2,        /* the receiver knows the length, and will have room for it */
    SIMX_STRAY = 4        /* it may never be received, and nor may messages to this rank */
};

int simx_host_send(simx_network* network, int peer, int tag, const void* base, size_t count, const simx_type* type,
                   unsigned flags, simx_message** message);
int simx_host_receive(simx_network* network, int peer, int tag, void* base, size_t count, const simx_type* type,
                      simx_message** message);
/* Returns SIMX_PENDING, or frees the message and returns its outcome, with the bytes that a receive has brought. */
int simx_host_test(simx_message* message, size_t* received);
/* Has simx_wake(sleeper) called when an unfinished message ends, if the host can. With threads it may miss one. */
bool simx_host_watch(simx_message* message, void* sleeper);
/* Ends a receive with SIMX_CANCELLED, unless it has been matched. It must still be tested. */
void simx_host_cancel(simx_message* message);
/* Gives up on an unfinished message after a failure. */
void simx_host_abandon(simx_message* message);
/* Whether a message with that tag waits for a receive, and if so from whom and of how many bytes. */
bool simx_host_probe(simx_network* network, int tag, int* peer, size_t* size);
/* Whether a message may pass an earlier one with the same peer and tag. */
bool simx_host_may_overtake(simx_network* network);
/* Moves the rest of MPI along while a blocking call cannot go on, and keeps the processor. */
void simx_host_wait(simx_host* host);
/* Gives up the processor. */
void simx_host_yield(simx_host* host);

/* ---- Where ranks live ----
 * The job's processes on this node are its neighbours, the own one included. All of them number them alike. */

/* Numbers of the package, NUMA domain and last-level cache that hold this process; -1 if it is not bound to one. */
typedef struct simx_domains {
    int16_t package, numa, cache;
} simx_domains;

simx_domains simx_host_domains(simx_host* host);
/* A peer's number among the neighbours, or -1. */
int simx_host_neighbor(simx_network* network, int peer);
/* A peer's rank in the communicator that simx_locate was given, or -1. */
int simx_host_world_rank(simx_network* network, int peer);

/* ---- Memory of other processes ----
 * A pool starts as zeros, and its first SIMX_POOL_PREFIX bytes are the host's. Nothing past SIMX_POOL_HEAD may be
 * touched before this process or another has reserved it. Sizes and unmapped ranges are multiples of SIMX_POOL_GRAIN.
 */

enum { SIMX_POOL_PREFIX = 64, SIMX_POOL_HEAD = 8192, SIMX_POOL_GRAIN = 65536 };

/* Both return the mapping, or null. A process makes its pool before any neighbour can ask for it. */
void* simx_host_pool_create(simx_host* host, size_t size);
void* simx_host_pool_attach(simx_host* host, int neighbor, size_t* size);
bool simx_host_pool_reserve(simx_host* host, void* address, size_t size);
void simx_host_pool_unmap(simx_host* host, void* address, size_t size);

/* Copy from and to a neighbour's private memory. Either may be refused at any time. */
bool simx_host_read_peer(simx_host* host, int neighbor, void* here, uintptr_t there, size_t size);
bool simx_host_write_peer(simx_host* host, int neighbor, const void* here, uintptr_t there, size_t size);

/* How many more bytes the process may map; SIZE_MAX without a limit. */
size_t simx_host_address_space_left(simx_host* host);

/* ---- The rest ---- */

uint64_t simx_host_nanoseconds(void);
/* Shows lines to the user. The last has no line end. */
void simx_host_say(simx_host* host, const char* text);
void simx_host_communicator_name(simx_network* network, char* name, size_t size);
/* Reports the end of an operation that was left pending. The owner may destroy the operation at once. */
void simx_host_finished(void* owner, int outcome);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */
#endif
