// Loops whose steps are tasks. A loop that fits its window needs no frame, which is what makes short calls cheap.
#pragma once

#include "algorithms/algorithms.h"

namespace simx {

template <class Step>
SIMX_LONG_PATH Task slide_window(const Team& /*team*/, size_t count, size_t window, Step step) {
    Tasks steps;
    for (size_t index = 0; index < count; ++index) {
        co_await steps.at_most(int(window) - 1);
        steps.add(step(index));
    }
    co_await steps;
}

// Starts step(0) to step(count - 1) in order, with at most `window` of them unfinished.
template <class Step>
Task in_window(const Team& team, size_t count, size_t window, Step step) {
    if (count > window) return slide_window(team, count, window, step);
    Tasks steps;
    for (size_t index = 0; index < count; ++index) steps.add(step(index));
    return steps.join(team);
}

// The same for the segments of a reduction's vector.
template <class Step>
Task by_segments(const Team& team, const Call& call, size_t window, Step step) {
    if (call.bytes <= call.segment) return step(call.in.whole(), call.out.whole());
    const Segments segments = call.reduction.segments(call.bytes, call.segment);
    return slide_window(team, segments.count(), window, [&call, segments, step](size_t index) {
        return step(call.in.whole()[segments[index]], call.out.whole()[segments[index]]);
    });
}

} // namespace simx
