#include "mca/locality.h"

static simx_domains own;
static opal_vpid_t* neighbors; /* sorted */
static size_t neighbor_count;

/* The launcher's numbers hold for the whole node, whatever each rank's cpuset, and cost nothing, whereas all ranks of a
 * full node take many seconds to load its topology at once. */
static void read_domains(void) {
    char* locality = NULL;
    int error = 0;
    OPAL_MODEX_RECV_VALUE_OPTIONAL(error, SIMX_PMIX_LOCALITY, &OPAL_PROC_MY_NAME, &locality, SIMX_PMIX_STRING);
    own = simx_parse_locality(!error && locality ? locality : "");
    free(locality);
}

simx_domains simx_host_domains(simx_host* host) {
    (void)host;
    return own;
}

static int compare(const void* left, const void* right) {
    const opal_vpid_t a = *(const opal_vpid_t*)left, b = *(const opal_vpid_t*)right;
    return (a > b) - (a < b);
}

static int number_of(opal_vpid_t rank) {
    if (rank < neighbors[0] || rank > neighbors[neighbor_count - 1]) return -1;
    const opal_vpid_t* const found = bsearch(&rank, neighbors, neighbor_count, sizeof rank, compare);
    return found ? (int)(found - neighbors) : -1;
}

/* Ranks of different jobs count as apart: only within a job do both ends surely know the same about each other. */
static bool read_neighbors(void) {
    const opal_process_name_t job = {OPAL_PROC_MY_NAME.jobid, OPAL_VPID_WILDCARD};
    char* list = NULL; /* as in "0,1,5" */
    int error = 0;
    OPAL_MODEX_RECV_VALUE_OPTIONAL(error, SIMX_PMIX_LOCAL_PEERS, &job, &list, SIMX_PMIX_STRING);
    const opal_vpid_t self = OPAL_PROC_MY_NAME.vpid;
    neighbors = malloc(((list ? strlen(list) : 0) / 2 + 2) * sizeof *neighbors);
    if (neighbors) neighbors[neighbor_count++] = self;
    char* rest = NULL;
    for (const char* word = neighbors && !error && list ? strtok_r(list, ",", &rest) : NULL; word;
         word = strtok_r(NULL, ",", &rest)) {
        neighbors[neighbor_count] = strtoul(word, NULL, 10);
        if (neighbors[neighbor_count] != self) ++neighbor_count;
    }
    free(list);
    if (!neighbors) return false;
    qsort(neighbors, neighbor_count, sizeof *neighbors, compare);
    simx_state.settings.neighbors = (int)neighbor_count;
    simx_state.settings.own_neighbor = number_of(self);
    return true;
}

bool simx_read_locality(void) {
    read_domains();
    return read_neighbors();
}

opal_process_name_t simx_neighbor_name(int neighbor) {
    return (opal_process_name_t){OPAL_PROC_MY_NAME.jobid, neighbors[neighbor]};
}

void simx_close_locality(void) {
    free(neighbors);
    neighbors = NULL;
    neighbor_count = 0;
}

int simx_host_world_rank(simx_network* network, int peer) {
    const bool remote = peer >= network->local_size;
    const opal_process_name_t name =
        ompi_group_get_proc_name(remote ? network->comm->c_remote_group : network->comm->c_local_group,
                                 remote ? peer - network->local_size : peer);
    return name.jobid == OPAL_PROC_MY_NAME.jobid ? (int)name.vpid : -1;
}

int simx_host_neighbor(simx_network* network, int peer) {
    return number_of(simx_host_world_rank(network, peer));
}
