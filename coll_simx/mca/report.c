#include "mca/report.h"

#include <stdio.h>

#include "mca/above.h"

#define TEXT(number) #number
#define DOTTED(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)
#define VERSION_TEXT DOTTED(SIMX_MAJOR_VERSION, SIMX_MINOR_VERSION, SIMX_PATCH_VERSION)

static bool announced, published;
static char* own_json_path; /* for a report on this process alone */

static const char* json_path(void) {
    return simx_state.report_file && simx_state.report_file[0] ? simx_state.report_file : NULL;
}

static bool is_to_announce(void) {
    return simx_state.verbose > 0 && OPAL_PROC_MY_NAME.vpid == 0 &&
           !__atomic_exchange_n(&announced, true, __ATOMIC_RELAXED);
}

void simx_report_being_off(void) {
    if (is_to_announce()) simx_tell("version " VERSION_TEXT " is off, as coll_simx_priority is negative");
}

/* MPI_Init makes MPI_COMM_SELF next, and by then MPI_COMM_WORLD has all its modules. */
void simx_report_at_enable(ompi_communicator_t* comm) {
    if (comm == MPI_COMM_WORLD || !is_to_announce()) return;
    if (comm == MPI_COMM_SELF) simx_note_components_above(MPI_COMM_WORLD);
    char opening[128];
    snprintf(opening, sizeof opening, "simx: version " VERSION_TEXT " is on at priority %d, with ",
             simx_state.priority);
    simx_report_start(simx_state.process, opening, simx_state.forced);
}

/* Point-to-point messages, so that the report depends on no collective that the user may have forced or turned off. */
void simx_report_at_finalize(void) {
    if (!simx_state.settings.report) return;
    enum { TAG = MCA_COLL_BASE_TAG_GATHERV };
    ompi_communicator_t* const world = MPI_COMM_WORLD;
    simx_note_all_components_above();
    size_t size = 0;
    void* description = simx_report_describe(simx_state.process, &size);
    published = true;
    if (ompi_comm_rank(world) != 0) {
        MCA_PML_CALL(send(description, size, MPI_BYTE, 0, TAG, MCA_PML_BASE_SEND_SYNCHRONOUS, world));
        free(description);
        return;
    }
    for (int rank = 0; rank < ompi_comm_size(world); ++rank) {
        if (rank > 0) {
            ompi_status_public_t status;
            if (MCA_PML_CALL(probe(rank, TAG, world, &status)) != OMPI_SUCCESS) continue;
            description = malloc(status._ucount + 1);
            size = description ? status._ucount : 0;
            if (MCA_PML_CALL(recv(description, size, MPI_BYTE, rank, TAG, world, MPI_STATUS_IGNORE)) != OMPI_SUCCESS)
                size = 0;
        }
        simx_report_add(simx_state.process, description, size);
        free(description);
    }
    simx_report_publish(simx_state.process, json_path());
}

/* Open MPI frees the parameter's text before it closes the component. */
void simx_report_at_open(void) {
    published = false;
    if (!json_path() || asprintf(&own_json_path, "%s.%u", json_path(), (unsigned)OPAL_PROC_MY_NAME.vpid) < 0)
        own_json_path = NULL;
}

/* Under Sessions there is no such moment, so each process reports on itself. */
void simx_report_at_close(void) {
    if (simx_state.settings.report && !published) {
        size_t size = 0;
        void* const description = simx_report_describe(simx_state.process, &size);
        simx_report_add(simx_state.process, description, size);
        free(description);
        simx_report_publish(simx_state.process, own_json_path);
    }
    free(own_json_path);
}
