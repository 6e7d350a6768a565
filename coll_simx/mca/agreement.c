/* Ranks whose settings differ would pick different algorithms and hang. Each publishes its own through PMIx before
 * Open MPI's start-up exchange, and later compares them with the next rank's. Round the ring, that also finds ranks
 * without simx. */
#include <stdio.h>

#include "mca/component.h"

typedef struct settings_summary {
    uint64_t rules;
    int version, priority;
    simx_forced forced[SIMX_COLLECTIVE_COUNT];
    bool report, check, reproducible;
} settings_summary;

static char key[] = "coll.simx.settings";
static settings_summary own;
static bool compared;

void simx_publish_settings(void) {
    own.rules = simx_process_fingerprint(simx_state.process);
    own.version = (SIMX_MAJOR_VERSION * 1000 + SIMX_MINOR_VERSION) * 1000 + SIMX_PATCH_VERSION;
    own.priority = simx_state.priority;
    memcpy(own.forced, simx_state.forced, sizeof own.forced);
    own.report = simx_state.settings.report;
    own.check = simx_state.settings.check;
    own.reproducible = simx_state.settings.reproducible;
    compared = false;
    int error = 0;
    OPAL_MODEX_SEND_STRING(error, SIMX_PMIX_EVERYWHERE, key, &own, sizeof own);
    if (error) simx_stop_job("cannot publish its settings through PMIx");
}

/* Leaves `name` empty if nothing differs. */
static void find_difference(const settings_summary* theirs, char* name, size_t size) {
    snprintf(name, size, "%s",
             theirs->priority != own.priority           ? "coll_simx_priority"
             : theirs->report != own.report             ? "coll_simx_report"
             : theirs->check != own.check               ? "coll_simx_check"
             : theirs->reproducible != own.reproducible ? "coll_simx_reproducible"
             : theirs->rules != own.rules               ? "their rules (coll_simx_rules_file)"
                                                        : "");
    for (int collective = 0; collective < SIMX_COLLECTIVE_COUNT && !name[0]; ++collective) {
        const simx_forced *a = &theirs->forced[collective], *b = &own.forced[collective];
        if (memcmp(a, b, sizeof *a) != 0)
            snprintf(name, size, "coll_simx_%s_%s", simx_collective_name(collective),
                     a->algorithm != b->algorithm ? "algorithm"
                     : a->radix != b->radix       ? "radix"
                                                  : "segment_size");
    }
}

/* The first communicator with other ranks is MPI_COMM_WORLD, except under Sessions. */
void simx_compare_settings(ompi_communicator_t* comm) {
    if (compared || OMPI_COMM_IS_INTER(comm) || ompi_comm_size(comm) == 1) return;
    compared = true;
    const int rank = ompi_comm_rank(comm), next = (rank + 1) % ompi_comm_size(comm);
    const ompi_proc_t* const peer = ompi_comm_peer_lookup(comm, next);
    if (peer->super.proc_name.jobid != OPAL_PROC_MY_NAME.jobid) return;

    uint8_t* bytes = NULL;
    size_t size = 0;
    int error = 0;
    OPAL_MODEX_RECV_STRING(error, key, &peer->super.proc_name, &bytes, &size);
    const settings_summary* const theirs = (const settings_summary*)bytes;
    char name[96] = "whether simx is installed and on, or in its version", reason[256];
    if (!error && theirs && size == sizeof own && theirs->version == own.version)
        find_difference(theirs, name, sizeof name);
    free(bytes);
    if (!name[0]) return;
    snprintf(reason, sizeof reason, "ranks %d and %d differ in %s; all ranks need the same settings",
             rank < next ? rank : next, rank < next ? next : rank, name);
    simx_stop_job(reason);
}
