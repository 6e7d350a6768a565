#include "selection/decision.h"

namespace simx {

Decision decide(const Rules& rules, const simx_forced& forced, const Team& team, const Call& call) {
    const Entry* const wanted = algorithm_at(call.collective, forced.algorithm - 1);
    const bool pinned = rules.is_pinned(call.collective);

    Decision decision;
    if (wanted) {
        const unsigned unmet = wanted->needs & unmet_needs(team, call);
        decision.obstacle = call.remote_size > 0 ? "the communicator is an intercommunicator"
                            : pinned             ? "coll_simx_reproducible is set"
                            : unmet              ? explain(unmet)
                                                 : nullptr;
        decision.forced = decision.obstacle == nullptr;
    }
    if (call.remote_size > 0)
        decision.choice = {intercommunicator_entry, team, nullptr};
    else if (team.size() == 1 && !decision.forced && !simx_has(call.collective, SIMX_NEIGHBORHOOD))
        decision.choice = {alone_entry, team, nullptr};
    else
        decision.choice = rules.choose(team, call, decision.forced ? wanted : nullptr);

    // MPI_T writes values without checking them.
    if (forced.segment_size > 0) decision.choice.segment = std::min<int>(forced.segment_size, SIMX_MAX_SEGMENT);
    if (forced.radix > 0 && !pinned) decision.choice.radix = std::min<int>(forced.radix, SIMX_MAX_RADIX);
    return decision;
}

} // namespace simx
