// The circulant exchanges, which take log_k P rounds for any P and move no byte twice. Blocks stay in rank order.
#pragma once

#include "algorithms/algorithms.h"

namespace simx {

// A run of blocks that may wrap around the end of the buffer.
struct WrappedRun {
    WrappedRun(const Blocks& blocks, int size, int first, int count)
        : head(blocks.run(first, std::min(count, size - first))),
          tail(blocks.run(0, std::max(0, first + count - size))) {}

    size_t size() const { return head.size() + tail.size(); }
    // Two short pieces are copied together, since a message costs more than that.
    bool travels_whole() const { return head.empty() || tail.empty() || size() <= 16 * KiB; }

    Data head, tail;
};

Task send_run(const Team& team, int to, WrappedRun run);
Task receive_run(const Team& team, int from, WrappedRun run);

// Gives every rank all `blocks`, starting from each having its own. `holder`, unless -1, has them all already.
Task circulant_allgather(const Team& team, Blocks blocks, int radix, int holder = -1);
// The same backwards: leaves the reduction of everybody's in[rank] in work[rank]. `work` may be `in`.
Task circulant_fold(const Team& team, Blocks in, Blocks work, const Reduction& reduction, int radix);

} // namespace simx
