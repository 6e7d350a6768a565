// SimGrid's ompi_pipeline: K segments of S bytes down a chain that visits node after node. The radix is the number of
// chains. Cost: (P - 2 + K)(a + Sb).
#include "algorithms/parts/trees.h"

namespace simx {
namespace {

// The original's rule: the first line that the point (bytes, ranks) lies below decides.
size_t original_segment_size(int ranks, size_t bytes) {
    struct Line {
        double slope, intercept;
        size_t segment;
    };
    static constexpr Line lines[] = {
        {1.6134e-6, 2.1102, 128 * KiB}, {2.3679e-6, 1.1787, 64 * KiB}, {3.2118e-6, 8.7936, 16 * KiB}};
    for (const Line& line : lines)
        if (ranks < line.slope * double(bytes) + line.intercept) return line.segment;
    return 128 * KiB;
}

} // namespace

Task bcast_ompi_pipeline(const Team& team, const Call& call) {
    return broadcast_down(team, Tree::chain(team.nodes(), team.rank(), call.root, call.radix, team.arena()),
                          call.out.whole(),
                          call.segment ? call.segment : original_segment_size(team.size(), call.bytes));
}

} // namespace simx
