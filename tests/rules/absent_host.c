/* Choosing an algorithm asks nothing of a host, but the table of algorithms links the engine, which does. */
#include <stdlib.h>

#define NEVER_CALLED(name)        \
    void simx_host_##name(void) { \
        abort();                  \
    }

NEVER_CALLED(abandon)
NEVER_CALLED(address_space_left)
NEVER_CALLED(apply)
NEVER_CALLED(cancel)
NEVER_CALLED(communicator_name)
NEVER_CALLED(copy)
NEVER_CALLED(domains)
NEVER_CALLED(finished)
NEVER_CALLED(may_overtake)
NEVER_CALLED(nanoseconds)
NEVER_CALLED(neighbor)
NEVER_CALLED(pack)
NEVER_CALLED(pool_attach)
NEVER_CALLED(pool_create)
NEVER_CALLED(pool_reserve)
NEVER_CALLED(pool_unmap)
NEVER_CALLED(probe)
NEVER_CALLED(read_peer)
NEVER_CALLED(receive)
NEVER_CALLED(say)
NEVER_CALLED(send)
NEVER_CALLED(test)
NEVER_CALLED(unpack)
NEVER_CALLED(wait)
NEVER_CALLED(watch)
NEVER_CALLED(world_rank)
NEVER_CALLED(write_peer)
NEVER_CALLED(yield)
