/* What the core offers to a host. No function throws. */
#ifndef SIMX_CORE_H
#define SIMX_CORE_H
/* NOLINTBEGIN(modernize-*): this is C */

#include "simx/call.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct simx_process simx_process;
typedef struct simx_communicator simx_communicator;
typedef struct simx_operation simx_operation;

/* ---- Names and values, for a host's parameters ---- */

const char* simx_collective_name(simx_collective collective);
/* A collective's algorithms count from 1; past the last, the name is null. */
const char* simx_algorithm_name(simx_collective collective, int algorithm);
bool simx_algorithm_has_segment_size(simx_collective collective, int algorithm);
bool simx_algorithm_has_radix(simx_collective collective, int algorithm);
/* Reads a number such as 12, 64k or 1MiB. */
bool simx_parse_size(const char* text, uint64_t* value);
/* Reads a PMIx locality string, such as SK0:L30-1:CR0-15:NM0. */
simx_domains simx_parse_locality(const char* locality);

enum { SIMX_AUTO = 0, SIMX_MAX_SEGMENT = 1 << 26, SIMX_MAX_RADIX = 1024 };

/* What a user forces for one collective; each is SIMX_AUTO by default. */
typedef struct simx_forced {
    int algorithm, segment_size, radix;
} simx_forced;

/* ---- Processes ---- */

typedef struct simx_settings {
    size_t shared_memory_limit;
    int neighbors, own_neighbor; /* how many there are, and this process's number among them */
    bool oversubscribed;         /* by the launcher, which tells all neighbours the same */
    bool never_shares;           /* all messages must be the host's, on every process */
    bool tracks_definedness;     /* a tool would take bytes that another process writes here for undefined */
    const char* rules_file;      /* or null */
    bool report, check, trace, reproducible;
    uint64_t timeout;    /* in nanoseconds, or 0 */
    const bool* threads; /* whether several threads may be in the core at once */
    const bool* crowded; /* whether ranks outnumber processors */
} simx_settings;

static inline bool simx_observes_calls(const simx_settings* settings) {
    return settings->report || settings->check || settings->trace || settings->timeout != 0;
}

/* Returns null after writing the reason to `error`. */
simx_process* simx_process_create(simx_host* host, const simx_settings* settings, char* error, size_t error_size);
void simx_process_destroy(simx_process* process);
/* Maps the pools of all neighbours now, and not at their first message. */
void simx_process_meet_all(simx_process* process);
/* Whether buffers may lie in a device, and if so whether the host can tell which do. */
typedef enum simx_devices { SIMX_NO_DEVICES, SIMX_KNOWN_DEVICES, SIMX_UNKNOWN_DEVICES } simx_devices;
/* Before the first communicator. `on_node` tells whether any neighbour has devices, and is the same for all. */
void simx_process_expect_devices(simx_process* process, simx_devices own, bool on_node);
/* A hash of the rules. Ranks that differ in it would not stay in step. */
uint64_t simx_process_fingerprint(const simx_process* process);
/* Drops the one message that a collective's forced algorithm cannot apply. The counter and the report still show it. */
void simx_process_hush_fallback(simx_process* process, simx_collective collective);

typedef enum simx_counter {
    SIMX_MESSAGES,        /* sent by algorithms, over any transport */
    SIMX_SHARED_MESSAGES, /* those of them that went through shared memory */
    SIMX_RECEIVES,        /* messages waited for */
    SIMX_BYTES_MOVED,     /* bytes sent and received; one copy for several readers counts once */
    SIMX_FALLBACKS,       /* calls in which a forced algorithm could not apply */
    SIMX_COUNTER_COUNT
} simx_counter;

uint64_t simx_process_counter(simx_process* process, simx_counter counter);

/* The report on a job: every process describes itself, and one adds up all the descriptions and publishes them, as a
 * table and, unless `json_path` is null, as a file. A description is plain bytes, to be freed; null without memory. */
void* simx_report_describe(simx_process* process, size_t* size);
void simx_report_add(simx_process* process, const void* description, size_t size);
void simx_report_publish(simx_process* process, const char* json_path);

/* ---- Communicators ---- */

typedef struct simx_group {
    int rank, size;
    int remote_size; /* 0 unless this is an intercommunicator */
    int tags;        /* how many the host has */
    uint32_t id;     /* the same on all ranks, and not that of another living communicator of any of them */
} simx_group;

/* Ids without this bit are small, and may come again once their communicator is gone. */
#define SIMX_UNIQUE_ID 0x80000000U

/* Never communicates. `forced` has an entry for each collective, and outlives the communicator. */
simx_communicator* simx_communicator_create(simx_process* process, simx_network* network, const simx_group* group,
                                            const simx_forced* forced);
void simx_communicator_destroy(simx_communicator* communicator);
/* Learns where all ranks of the job live, so that no later communicator among them has to ask. All must call it. */
int simx_locate(simx_communicator* world);

/* ---- Calls ---- */

int simx_run(simx_communicator* communicator, simx_call* call);
/* Leaves `send op receive` in `receive`. */
int simx_reduce_locally(simx_process* process, simx_call* call);

/* An operation carries one nonblocking call after another, or one persistent call. The call and its communicator
 * must outlive its use. Issuing or starting returns the outcome, or SIMX_PENDING; only then does
 * simx_host_finished(owner) follow, from simx_progress, possibly on another thread. */
simx_operation* simx_operation_create(void* owner);
void simx_operation_destroy(simx_operation* operation);
int simx_issue(simx_operation* operation, simx_communicator* communicator, simx_call* call);
/* For the calls that the host makes to build a communicator, which keep an order of their own among the program's. */
int simx_issue_for_host(simx_operation* operation, simx_communicator* communicator, simx_call* call);
int simx_prepare(simx_operation* operation, simx_communicator* communicator, simx_call* call);
int simx_start(simx_operation* operation);
void simx_unprepare(simx_operation* operation);

typedef enum simx_activity { SIMX_NOTHING_PENDING, SIMX_WAITING, SIMX_MOVED } simx_activity;

/* Advances pending operations, and answers neighbours that are held up. It never blocks and may be re-entered. */
simx_activity simx_progress(simx_process* process);
/* Tells whether anything is pending, without advancing it. */
bool simx_has_pending(const simx_process* process);
/* From now on, starting a long operation leaves the work to simx_progress, which another thread calls. */
void simx_start_lazily(simx_process* process);
/* See simx_host_watch. */
void simx_wake(void* sleeper);

/* ---- Other components of the host ---- */

typedef enum simx_form { SIMX_BLOCKING, SIMX_NONBLOCKING, SIMX_PERSISTENT, SIMX_FORM_COUNT } simx_form;

/* Whether the user's rules, or reproducibility, have a say in a collective, and whether one of the rules is `none`. */
bool simx_rules_name(const simx_process* process, simx_collective collective);
bool simx_rules_may_leave(const simx_process* process, simx_collective collective);
/* Asks, before a call, whether a rule leaves it to `component`. All ranks ask, and get the same answer. It may wait for
 * them unless the form is nonblocking. A call that is made anyway passes over such rules. */
int simx_consult_rules(simx_communicator* communicator, simx_call* call, simx_form form, const char* component,
                       bool* leaves);

typedef enum simx_relation { SIMX_OUTRANKED, SIMX_WRAPPED, SIMX_LEFT } simx_relation;
typedef struct simx_other {
    simx_relation relation;
    const char *component, *reason;
    bool on_world; /* whether the communicator is that of the whole job */
} simx_other;

/* Notes for the report that another component has a function on some communicator. */
void simx_report_other(simx_process* process, const simx_other* other, simx_collective collective, simx_form form);
/* Says one line: `opening`, what the process will use, and the notes so far. `forced` is by collective. */
void simx_report_start(simx_process* process, const char* opening, const simx_forced* forced);

/* ---- For a host's pack and unpack ---- */

/* Copies `count` runs of `length` bytes, which lie a stride apart on each side. */
void simx_copy_runs(void* to, ptrdiff_t to_stride, const void* from, ptrdiff_t from_stride, size_t length,
                    size_t count);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */
#endif
