// Takes the calls of one form on one communicator, or the starts of one request, to their algorithms.
#pragma once

#include "interface/process.h"
#include "selection/decision.h"

namespace simx {

// What a communicator's dispatchers have in common.
struct Membership {
    Membership(simx_process& own_process, simx_network* network, const simx_group& group, const simx_forced* own_forced)
        : process(own_process),
          context(own_process, network, group),
          forced(own_forced),
          knows_world(!own_process.world.empty()) {}

    simx_process& process;
    Context context;
    const simx_forced* forced;
    const bool knows_world;

    // From the job's locations. Some thread of some form works it out first.
    OptionalLock lock{*process.settings.threads};
    std::optional<std::shared_ptr<const Placement>> placement;
};

class Dispatcher {
  public:
    // Its calls may begin on several `threads`. `earlier` passes on the placement; every rank must have taken it
    // equally far.
    Dispatcher(Membership& membership, const bool& threads, const Dispatcher* earlier = nullptr);

    bool is_placed() const { return placed_.load(std::memory_order_acquire); }
    const Placement* placement() const { return placement_.get(); }
    // `team` is room that outlives the task.
    Task begin(Execution& execution, Team& team, Call& call) {
        if (!is_placed() || (careful_ && needs_care(call))) return prepare_and_run(execution, *this, call);
        team = team_of(execution, placement_.get());
        return run(team, call, decide(team, call));
    }

    bool rehearsing = false; // a call that has to be placed or compared ends after that

  private:
    // Programs repeat themselves, so each collective remembers its last decision.
    struct Remembered {
        size_t key = SIZE_MAX;
        Decision decision;
    };
    Decision decide(const Team& team, const Call& call) {
        const auto held = lock_.hold();
        const Remembered* last = remembered_[call.collective].get();
        const size_t key = 4 * call.bytes + 2 * call.reduction.has_huge_elements() + call.reduction.commutes();
        if (!last || last->key != key) last = &remember(key, team, call);
        if (last->decision.obstacle) team.execution().counters().add(SIMX_FALLBACKS);
        return last->decision;
    }
    static Task run(const Team& team, Call& call, const Decision& decision) {
        set_stake(team, call);
        return decision.choice.run(team, call);
    }
    static void set_stake(const Team& team, const Call& call) {
        // Of an alltoall, only what is sent is the same everywhere: a rank may give its blocks more room.
        team.execution().set_stake(stake_of(call), call.collective == simx_alltoall ? call.in[0].size() : call.bytes);
    }
    static Stake stake_of(const Call& call) {
        if (!simx_has(call.collective, SIMX_COMMON_SIZE)) return Stake::nothing;
        // Programs give blocks more room than is sent, and two groups divide one vector differently.
        const simx_collective collective = call.collective;
        const bool one_group = call.remote_size == 0;
        if (simx_has(collective, SIMX_REDUCES) &&
            (one_group || collective == simx_reduce || collective == simx_allreduce))
            return Stake::operands;
        return collective == simx_bcast || (collective == simx_alltoall && one_group) ? Stake::cuts : Stake::relays;
    }
    Team team_of(Execution& execution, const Placement* placement) const {
        const Context& context = membership_.context;
        return {execution, context.group().size, context.group().rank, context.on_one_node(), placement};
    }
    SIMX_LONG_PATH const Remembered& remember(size_t key, const Team& team, const Call& call);
    SIMX_LONG_PATH bool needs_care(const Call& call) const;
    static Task prepare_and_run(Execution& execution, Dispatcher& self, Call& call);
    static Task find_placement(Execution& execution, Dispatcher& self);
    void adopt(std::shared_ptr<const Placement> placement);

    Membership& membership_;
    std::atomic<bool> placed_ = false, placing_ = false;
    const bool observed_;
    bool careful_ = false; // whether any call may need care
    std::shared_ptr<const Placement> placement_;
    OptionalLock lock_;
    std::unique_ptr<Remembered> remembered_[SIMX_COLLECTIVE_COUNT];
};

} // namespace simx
