// Takes the calls of one sequence to their algorithms.
#pragma once

#include "selection/process.h"

namespace simx {

// What a communicator's sequences have in common.
struct Membership {
    simx_process& process;
    simx_network* network;
    simx_group group;
    const simx_forced* forced;
};

// A choice for a user's call, and how it came about.
struct Decision {
    Choice choice;
    bool forced = false;
    const char* obstacle = nullptr; // to the forced algorithm
};

// Open MPI's bindings let only some ranks into an empty call, so it must leave no trace.
inline bool is_empty(const Call& call) {
    return call.bytes == 0 && call.remote_size == 0 && has_common_size(call.collective);
}

class Dispatcher {
  public:
    // `earlier` passes on the placement. It must be a sequence that every rank has taken equally far.
    Dispatcher(const Membership& membership, Sequence::Form form, int tag_block, const Dispatcher* earlier = nullptr);

    Sequence& sequence() { return sequence_; }
    Backlog& backlog() { return backlog_; }
    const Membership& membership() const { return membership_; }

    Task begin(Call& call) {
        if (is_empty(call) || sequence_.failure()) return {};
        return ready_ ? decide(call).choice.run(team_, call) : prepare_and_run(*this, call);
    }
    operator Executor&() { return sequence_; }

  private:
    // Programs repeat themselves, so each collective remembers its last decision.
    struct alignas(64) Remembered {
        size_t key = SIZE_MAX;
        Decision decision;
    };
    const Decision& decide(const Call& call) {
        Remembered& last = remembered_[call.collective];
        const size_t key = 4 * call.bytes + 2 * call.reduction.has_huge_elements() + call.reduction.commutes();
        if (last.key != key) last = {key, decide_anew(call)};
        if (last.decision.obstacle) sequence_.counters().add(SIMX_FALLBACKS);
        return last.decision;
    }
    Decision decide_anew(const Call& call);
    static Task prepare_and_run(Dispatcher& self, Call& call);
    static Task find_placement(Dispatcher& self);
    void adopt(std::shared_ptr<const Placement> placement);

    const Membership& membership_;
    Sequence sequence_;
    Backlog backlog_{sequence_};
    Team team_;
    std::shared_ptr<const Placement> placement_;
    bool placed_ = false;
    bool ready_ = false; // placed, and nobody is observing
    uint64_t calls_ = 0; // counted only while somebody is
    Remembered remembered_[SIMX_COLLECTIVE_COUNT];
};

} // namespace simx
