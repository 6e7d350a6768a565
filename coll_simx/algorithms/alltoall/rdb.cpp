// SimGrid's rdb: an allgather of whole vectors by recursive doubling, of which each rank keeps one column.
// Cost: log_2 P a + (P - 1) Pmb, and up to twice the rounds if P is no power of two.
#include "algorithms/alltoall/slices.h"

namespace simx {
namespace {

Task by_doubling(const Team& team, const Call& /*call*/, Data vector, size_t width) {
    const int size = team.size(), rank = team.rank();
    const Scratch matrix = team.scratch(size * vector.size());
    const Blocks vectors(matrix.data(), vector.size());
    copy(vectors[rank], vector);

    for (int half = 1; half < size; half *= 2) {
        if (const int partner = rank ^ half; partner < size) {
            const Task sent = team.send(partner, vectors.run(rank / half * half, half));
            co_await team.receive(partner, vectors.run(partner / half * half, half));
            co_await sent;
        }
        // In the last, incomplete group only the first ranks had a partner, and they pass on what they got.
        const int first = (size - 1) / (2 * half) * (2 * half), served = size - first - half;
        if (served <= 0 || rank < first || rank >= first + half) continue;
        const Data news = vectors.run(first + half, served);
        for (int distance = half / 2; distance > 0; distance /= 2) {
            const int offset = rank % (2 * distance), giver = offset % distance;
            if (giver >= served || served > giver + distance) continue;
            if (offset == giver)
                co_await team.send(rank + distance, news);
            else
                co_await team.receive(rank - distance, news);
        }
    }
    copy_blocks(vector, 1, matrix.data().from(rank * width), size, width, size);
}

} // namespace

Task alltoall_rdb(const Team& team, const Call& call) {
    return in_slices(team, call, size_t(team.size()) * team.size(), by_doubling);
}

} // namespace simx
