/* Choosing an algorithm asks nothing of a host, but the table of algorithms links the engine, which does. */
#include <stdlib.h>

#define NEVER_CALLED(name)        \
    void simx_host_##name(void) { \
        abort();                  \
    }

NEVER_CALLED(abandon)
NEVER_CALLED(apply)
NEVER_CALLED(communicator_name)
NEVER_CALLED(copy)
NEVER_CALLED(domains)
NEVER_CALLED(finished)
NEVER_CALLED(may_share)
NEVER_CALLED(nanoseconds)
NEVER_CALLED(pack)
NEVER_CALLED(pool_attach)
NEVER_CALLED(pool_create)
NEVER_CALLED(pool_detach)
NEVER_CALLED(pool_reserve)
NEVER_CALLED(read_peer)
NEVER_CALLED(receive)
NEVER_CALLED(same_node)
NEVER_CALLED(say)
NEVER_CALLED(send)
NEVER_CALLED(test)
NEVER_CALLED(unpack)
NEVER_CALLED(wait)
NEVER_CALLED(yield)
NEVER_CALLED(write_peer)
