#include "algorithms/alltoall/slices.h"

namespace simx {

Task in_slices(const Team& team, const Call& call, size_t scratch_blocks, Pattern* pattern) {
    if (call.in[0].size() > call.bytes) team.execution().mistrust(SIMX_ERROR_TRUNCATED);
    const size_t widest = std::max<size_t>(4 * staging_limit / (scratch_blocks + team.size()), 1);
    const Segments slices(call.bytes, call.segment ? std::min(call.segment, widest) : widest);
    const Scratch staging = team.scratch(team.size() * slices.longest());
    for (const Range slice : slices) {
        const Blocks vector(staging.first(team.size() * slice.size), slice.size);
        const bool whole = slice.size == call.bytes;
        if (whole) co_await team.copy(vector.whole(), call.in.whole());
        for (int to = 0; !whole && to < team.size(); ++to) copy(vector[to], call.in[to][slice]);
        co_await pattern(team, call, vector.whole(), slice.size);
        if (whole) copy(call.out.whole(), vector.whole());
        for (int from = 0; !whole && from < team.size(); ++from) copy(call.out[from][slice], vector[from]);
    }
}

void copy_blocks(const Data& to, size_t to_stride, const Data& from, size_t from_stride, size_t width, size_t count) {
    simx_copy_runs(to.address(), ptrdiff_t(to_stride * width), from.address(), ptrdiff_t(from_stride * width), width,
                   count);
}

} // namespace simx
