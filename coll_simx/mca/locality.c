/* Where the launcher has bound this process. Its numbers hold for the whole node, whatever each rank's cpuset, and cost
 * nothing, whereas all ranks of a full node take many seconds to load its topology at once. */
#include "mca/component.h"

static simx_domains own;

void simx_read_locality(void) {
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
