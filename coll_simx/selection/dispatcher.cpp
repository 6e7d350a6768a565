#include "selection/dispatcher.h"

#include <numeric>

#include "algorithms/parts/circulant.h"
#include "selection/check.h"
#include "selection/observer.h"

namespace simx {
namespace {

// This few ranks of one node exchange in one step wherever they sit.
constexpr int most_without_placement = 8;

} // namespace

Dispatcher::Dispatcher(const Membership& membership, Sequence::Form form, int tag_block, const Dispatcher* earlier)
    : membership_(membership),
      sequence_(membership.process, membership.network, membership.group.size + membership.group.remote_size,
                tag_block * tags::per_sequence, form),
      team_(sequence_, membership.group.size, membership.group.rank, membership.group.one_node, nullptr) {
    const simx_group& group = membership.group;
    // Bystanders may skip a call on an intercommunicator, so there is no moment at which its ranks could all meet.
    if (group.remote_size > 0 || (group.one_node && group.size <= most_without_placement))
        adopt(nullptr);
    else if (earlier && earlier->placed_)
        adopt(earlier->placement_);
}

void Dispatcher::adopt(std::shared_ptr<const Placement> placement) {
    const simx_group& group = membership_.group;
    placement_ = std::move(placement);
    team_ = Team(sequence_, group.size, group.rank, group.one_node, placement_.get());
    placed_ = true;
    ready_ = !simx_observes_calls(&membership_.process.settings);
}

Task Dispatcher::find_placement(Dispatcher& self) {
    const Team& team = self.team_;
    Array<Location> locations(team.arena(), team.size());
    std::vector<int> members(team.size());
    std::iota(members.begin(), members.end(), 0);
    const auto is_local = [&](int rank) { return simx_host_same_node(self.membership_.network, rank); };
    const bool many = std::ranges::count_if(members, is_local) > most_without_placement;
    locations[team.rank()] = {*std::ranges::find_if(members, is_local),
                              many ? self.membership_.process.domains() : simx_domains{-1, -1, -1},
                              *self.membership_.process.settings.crowded};
    co_await circulant_allgather(team, Blocks(Data(locations.data(), locations.size_bytes()), sizeof(Location)), 4);
    self.adopt(Placement::of(members, team.rank(), locations));
}

Task Dispatcher::prepare_and_run(Dispatcher& self, Call& call) {
    simx_process& process = self.membership_.process;
    // Not every rank enters every neighbourhood call either.
    const bool all_are_here = !is_neighborhood(call.collective) && call.remote_size == 0;
    Observer observer(process, self.team_, call, ++self.calls_);
    if (process.settings.check && all_are_here) {
        bool consistent = true;
        co_await compare_calls(self.team_, call, observer.call_name(), consistent);
        if (!consistent) co_return;
    }
    if (!self.placed_ && all_are_here) co_await find_placement(self);
    const Decision decision = self.decide(call);
    co_await decision.choice.run(self.team_, call);
    observer.finish(decision);
}

Decision Dispatcher::decide_anew(const Call& call) {
    simx_process& process = membership_.process;
    const simx_forced& forced = membership_.forced[call.collective];
    const Entry* const wanted = algorithm_at(call.collective, forced.algorithm - 1);
    const bool pinned = process.rules.is_pinned(call.collective);

    Decision decision;
    if (wanted) {
        const unsigned unmet = wanted->needs & unmet_needs(team_, call);
        decision.obstacle = call.remote_size > 0 ? "the communicator is an intercommunicator"
                            : pinned             ? "coll_simx_reproducible is set"
                            : unmet              ? explain(unmet)
                                                 : nullptr;
        decision.forced = decision.obstacle == nullptr;
    }
    if (call.remote_size > 0)
        decision.choice = {intercommunicator_entry, team_, nullptr};
    else if (team_.size() == 1 && !decision.forced && !is_neighborhood(call.collective))
        decision.choice = {alone_entry, team_, nullptr};
    else
        decision.choice = process.rules.choose(team_, call, decision.forced ? wanted : nullptr);

    // MPI_T writes values without checking them.
    if (forced.segment_size > 0) decision.choice.segment = std::min<int>(forced.segment_size, SIMX_MAX_SEGMENT);
    if (forced.radix > 0 && !pinned) decision.choice.radix = std::min<int>(forced.radix, SIMX_MAX_RADIX);

    if (wanted && decision.obstacle && team_.rank() == 0 && process.should_explain_fallback(call.collective))
        simx_host_say(process.host, (std::string("simx: ") + simx_collective_name(call.collective) + ' ' +
                                     wanted->name + " cannot apply because " + decision.obstacle + "; " +
                                     decision.choice.algorithm->name + " runs instead")
                                        .c_str());
    return decision;
}

} // namespace simx
