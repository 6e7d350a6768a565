// Each round tells k - 1 ranks that everybody heard from so far has arrived. With k >= P it is one step.
// Cost: log_k P rounds of k - 1 signals.
#include "algorithms/algorithms.h"

namespace simx {

namespace {

SIMX_SHORT_PATH Task signal_round(const Team& team, Circulant::Round round) {
    const Ring ring = team.ring();
    Tasks signals;
    for (int distance = round.held; distance < round.reached; distance += round.held)
        signals.add(team.signal(ring.behind(distance)));
    for (int distance = round.held; distance < round.reached; distance += round.held)
        signals.add(team.await_signal(ring.ahead(distance)));
    return signals.join(team);
}

SIMX_LONG_PATH Task all_rounds(const Team& team, int radix) {
    const Circulant rounds(team.size(), radix);
    for (int round = 0; round < rounds.rounds(); ++round) co_await signal_round(team, rounds[round]);
}

} // namespace

Task barrier_dissemination(const Team& team, const Call& call) {
    return team.size() <= call.radix ? signal_round(team, {1, team.size()}) : all_rounds(team, call.radix);
}

} // namespace simx
