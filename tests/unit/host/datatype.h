// The host's datatypes and user operations.
#pragma once

#include "simx/call.h"

namespace unit {

// An element is two runs of bytes with a gap between them.
struct Datatype {
    enum Kind { dense, shifted, padded, gapped, device, kinds };

    Datatype(Kind kind, size_t size);

    // It refers to this object.
    simx_type describe();
    // How the core is told of a buffer. A device's is at an address that the processor cannot reach.
    void* address_of(void* base) const;

    Kind kind;
    size_t size, first_run, gap = 0, lower_bound = 0, extent;
};

// The network can read and write a device's bytes too.
void* reach(void* address);

// An operation's handle is one of these. They take packed elements, and leave `left op right` in `right`.
using Function = void(const void* left, void* right, size_t size);
// Of 32-bit integers.
Function add;
// Of the maps x -> ax + b, each two 32-bit integers. It does not commute.
Function compose;

} // namespace unit
