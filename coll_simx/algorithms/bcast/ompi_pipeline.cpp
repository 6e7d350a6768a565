// SimGrid's ompi_pipeline: K segments of S bytes down a chain that visits node after node. The radix is the number of
// chains. Cost: (P - 2 + K)(a + Sb).
#include "algorithms/parts/trees.h"

namespace simx {
namespace {

// The original's rule: the first line that the point (bytes, ranks) lies below decides. It is scaled to integers,
// since floating-point arithmetic would raise the program's flags.
size_t original_segment_size(int ranks, size_t bytes) {
    constexpr __int128 scale = 10'000'000'000;
    struct Line {
        __int128 slope, intercept;
        size_t segment;
    };
    static constexpr Line lines[] = {
        {16'134, 21'102'000'000, 128 * KiB}, {23'679, 11'787'000'000, 64 * KiB}, {32'118, 87'936'000'000, 16 * KiB}};
    for (const Line& line : lines)
        if (ranks * scale < line.slope * bytes + line.intercept) return line.segment;
    return 128 * KiB;
}

} // namespace

Task bcast_ompi_pipeline(const Team& team, const Call& call) {
    return broadcast_down(team, Tree::chain(team.nodes(), team.rank(), call.root, call.radix, team.arena()),
                          call.out.whole(),
                          call.segment ? call.segment : original_segment_size(team.size(), call.bytes));
}

} // namespace simx
