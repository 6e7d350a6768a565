#include "mca/exchange.h"

#include <stdio.h>

enum { AT_ONCE = 0, PATIENCE_IN_SECONDS = 5 };

bool simx_publish(const char* key, const void* bytes, size_t size, bool everywhere) {
    int error = 0;
    OPAL_MODEX_SEND_STRING(error, everywhere ? SIMX_PMIX_EVERYWHERE : SIMX_PMIX_THIS_NODE, (char*)key, bytes, size);
    return !error;
}

/* Null `bytes` takes a value of any size. */
static simx_lookup ask(const char* key, opal_process_name_t peer, int seconds, void* bytes, size_t size) {
    void* value = NULL;
    size_t length = 0;
    const int error = compat_get_bytes(key, peer, seconds, &value, &length);
    const bool found = value && (!bytes || length == size);
    if (found && bytes) memcpy(bytes, value, size);
    free(value);
    return found ? SIMX_FOUND : !error || error == SIMX_PMIX_NOT_FOUND ? SIMX_ABSENT : SIMX_UNKNOWN;
}

static bool has_published_here(opal_process_name_t peer) {
    if (opal_pmix_base_async_modex || peer.jobid != OPAL_PROC_MY_NAME.jobid) return false;
    const opal_proc_t* const process = opal_proc_for_name(peer);
    return process && OPAL_PROC_ON_LOCAL_NODE(process->proc_flags);
}

/* A process's values travel together, and nearly every process publishes addresses for TCP. */
static bool has_arrived(opal_process_name_t peer) {
    char witness[32];
    snprintf(witness, sizeof witness, "btl.tcp.%d.%d", OPAL_MAJOR_VERSION, OPAL_MINOR_VERSION);
    return ask(witness, peer, PATIENCE_IN_SECONDS, NULL, 0) == SIMX_FOUND;
}

/* Asked at once, PMIx also misses values that are still on their way. Asked patiently, it may wait for one that does
 * not exist, and then time out. Both doubts end once the peer's other values are here. */
simx_lookup simx_look_up(const char* key, opal_process_name_t peer, void* bytes, size_t size) {
    if (!has_published_here(peer)) {
        const simx_lookup answer = ask(key, peer, PATIENCE_IN_SECONDS, bytes, size);
        if (answer != SIMX_UNKNOWN || !has_arrived(peer)) return answer;
    }
    return ask(key, peer, AT_ONCE, bytes, size);
}
