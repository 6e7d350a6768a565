// Opens a channel for one direction of a link. Only its two ends take part, and they always reach the same verdict.
#pragma once

#include "engine/sequence.h"

namespace simx {

// The link stays on messages if either end lacks memory or cannot map the other's pool.
Task open_channel(Sequence& sequence, Link& link, bool as_writer);

} // namespace simx
