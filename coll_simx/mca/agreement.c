/* Ranks whose settings differ would pick different algorithms and hang. Each publishes a summary of its own before
 * Open MPI's start-up exchange, and later compares it with the next rank's. Round the ring, that also finds ranks
 * without simx. */
#include "mca/agreement.h"

#include <stdio.h>

#include "mca/below.h"
#include "mca/exchange.h"
#include "mca/tuned.h"

enum { REPORT = 1, CHECK = 2, REPRODUCIBLE = 4 };

/* Every node stores this for every rank, so what is forced goes in as sums over the collectives. If only collective c
 * differs, `weighted` differs c + 1 times as much as `forced`, and the last two sums show in which parameter. */
typedef struct settings_summary {
    uint32_t version, rules;
    uint16_t priority, tuned;
    uint32_t forced, weighted;
    uint16_t radices;
    uint8_t algorithms;
    uint8_t switches;
} settings_summary;

static const char key[] = "coll.simx.settings";
static settings_summary own;
static bool to_compare;

static uint32_t hash(uint64_t value) {
    for (int round = 0; round < 3; ++round) value = (value ^ value >> 32) * 0x9e3779b97f4a7c15;
    return value >> 32;
}

static settings_summary summarize(void) {
    const simx_settings* const settings = &simx_state.settings;
    settings_summary summary = {
        .version = (SIMX_MAJOR_VERSION * 1000 + SIMX_MINOR_VERSION) * 1000 + SIMX_PATCH_VERSION,
        .priority = simx_state.priority,
        .tuned = simx_tuned_summary(),
        .rules = hash(simx_process_fingerprint(simx_state.process)),
        .switches = settings->report * REPORT | settings->check * CHECK | settings->reproducible * REPRODUCIBLE};
    for (uint32_t collective = 0; collective < SIMX_COLLECTIVE_COUNT; ++collective) {
        const simx_forced forced = simx_state.forced[collective];
        const uint32_t term = hash((uint64_t)forced.segment_size << 32 | (uint64_t)forced.radix << 16 |
                                   (uint8_t)forced.algorithm << 8 | collective);
        summary.forced += term;
        summary.weighted += (collective + 1) * term;
        summary.radices += forced.radix;
        summary.algorithms += forced.algorithm;
    }
    return summary;
}

void simx_publish_settings(void) {
    own = summarize();
    /* Where publishing fails, a peer's silence proves nothing. */
    to_compare = simx_publish(key, &own, sizeof own, true);
}

static const char* forced_difference(const settings_summary* theirs, char* room, size_t size) {
    const uint32_t plain = theirs->forced - own.forced, weighted = theirs->weighted - own.weighted;
    if (!plain && !weighted) return NULL;
    for (uint32_t collective = 0; collective < SIMX_COLLECTIVE_COUNT; ++collective) {
        if (weighted != (collective + 1) * plain) continue;
        snprintf(room, size, "coll_simx_%s_%s", simx_collective_name(collective),
                 theirs->algorithms != own.algorithms ? "algorithm"
                 : theirs->radices != own.radices     ? "radix"
                                                      : "segment_size");
        return room;
    }
    return "the _algorithm, _radix or _segment_size of several collectives";
}

/* Null unless something differs for certain. */
static const char* difference(opal_process_name_t peer, char* room, size_t size) {
    settings_summary theirs;
    const simx_lookup lookup = simx_look_up(key, peer, &theirs, sizeof theirs);
    if (lookup == SIMX_UNKNOWN) return NULL;
    if (lookup == SIMX_ABSENT || theirs.version != own.version)
        return "whether simx is installed and on, or in its version";
    const int switches = theirs.switches ^ own.switches;
    return theirs.priority != own.priority ? "coll_simx_priority"
           : switches & REPORT             ? "coll_simx_report"
           : switches & CHECK              ? "coll_simx_check"
           : switches & REPRODUCIBLE       ? "coll_simx_reproducible"
           : theirs.tuned != own.tuned     ? "coll_tuned_use_dynamic_rules, what tuned forces, or having its rules file"
           : theirs.rules != own.rules     ? "their rules (coll_simx_rules_file)"
                                           : forced_difference(&theirs, room, size);
}

/* The first communicator with other ranks is MPI_COMM_WORLD, except under Sessions. */
void simx_compare_settings(ompi_communicator_t* comm) {
    if (!to_compare || OMPI_COMM_IS_INTER(comm) || ompi_comm_size(comm) == 1) return;
    to_compare = false;
    const int rank = ompi_comm_rank(comm), next = (rank + 1) % ompi_comm_size(comm);
    const opal_process_name_t peer = ompi_comm_peer_lookup(comm, next)->super.proc_name;
    if (peer.jobid != OPAL_PROC_MY_NAME.jobid) return;

    char room[96], reason[256];
    const char* const name = difference(peer, room, sizeof room);
    if (!name) return;
    snprintf(reason, sizeof reason, "ranks %d and %d differ in %s; all ranks need the same settings",
             rank < next ? rank : next, rank < next ? next : rank, name);
    simx_stop_job(reason);
}

typedef char component_names[SIMX_COLLECTIVE_COUNT][SIMX_FORM_COUNT][16];

static void name_components(const simx_module* module, component_names names) {
    for (int collective = 0; collective < SIMX_COLLECTIVE_COUNT; ++collective)
        for (int form = 0; form < SIMX_FORM_COUNT; ++form) {
            const bool may_leave = !simx_function_of(&module->super, collective, form) ||
                                   (module->below && module->below->slots[collective][form].function);
            snprintf(names[collective][form], sizeof **names, "%s",
                     may_leave ? simx_slot_of(module->network.comm, collective, form).component : "simx");
        }
}

/* Equal settings do not settle this: tuned's rules file may differ on a node, or a component may fail to start there.
 */
void simx_compare_components_below(const simx_module* module) {
    enum { TAG = MCA_COLL_BASE_TAG_ALLGATHER };
    ompi_communicator_t* const comm = module->network.comm;
    const int rank = module->rank, size = module->peers, next = (rank + 1) % size;
    component_names ours = {0}, theirs = {0};
    name_components(module, ours);
    ompi_request_t* request = NULL;
    if (MCA_PML_CALL(irecv(theirs, sizeof theirs, MPI_BYTE, next, TAG, comm, &request)) ||
        MCA_PML_CALL(
            send(ours, sizeof ours, MPI_BYTE, (rank + size - 1) % size, TAG, MCA_PML_BASE_SEND_STANDARD, comm)) ||
        ompi_request_wait(&request, MPI_STATUS_IGNORE))
        simx_stop_job("cannot compare the ranks' components");

    for (int collective = 0; collective < SIMX_COLLECTIVE_COUNT; ++collective)
        for (int form = 0; form < SIMX_FORM_COUNT; ++form) {
            if (strcmp(ours[collective][form], theirs[collective][form]) == 0) continue;
            char reason[256];
            snprintf(reason, sizeof reason,
                     "%s would go to %s on rank %d and to %s on rank %d; all ranks need the same coll components, and "
                     "the same settings and rules file for tuned",
                     simx_collective_name(collective), ours[collective][form], rank, theirs[collective][form], next);
            simx_stop_job(reason);
        }
}
