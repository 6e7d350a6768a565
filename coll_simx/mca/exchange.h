/* Small values that processes leave for each other with PMIx. */
#ifndef SIMX_MCA_EXCHANGE_H
#define SIMX_MCA_EXCHANGE_H

#include "mca/compat.h"

typedef enum simx_lookup {
    SIMX_FOUND,
    SIMX_ABSENT, /* the peer has published no value of that key and size */
    SIMX_UNKNOWN /* PMIx failed, or took too long */
} simx_lookup;

/* For the whole job, or for this node alone. Call it while the component opens, before Open MPI's start-up exchange. */
bool simx_publish(const char* key, const void* bytes, size_t size, bool everywhere);
/* It runs no progress loop, but may wait some seconds for PMIx. */
simx_lookup simx_look_up(const char* key, opal_process_name_t peer, void* bytes, size_t size);

#endif
