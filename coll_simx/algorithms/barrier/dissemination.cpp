// Each round tells k - 1 ranks that everybody heard from so far has arrived. With k >= P it is one step.
// Cost: log_k P rounds of k - 1 signals.
#include "algorithms/algorithms.h"

namespace simx {

Task barrier_dissemination(const Team& team, const Call& call) {
    const Ring ring = team.ring();
    const Circulant rounds(ring.size, call.radix);
    Tasks signals;
    for (int r = 0; r < rounds.rounds(); ++r) {
        const auto [held, reached] = rounds[r];
        for (int distance = held; distance < reached; distance += held) signals.add(team.signal(ring.behind(distance)));
        for (int distance = held; distance < reached; distance += held)
            signals.add(team.await_signal(ring.ahead(distance)));
        co_await signals;
    }
}

} // namespace simx
