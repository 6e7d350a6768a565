// Runs coroutines that wait for conditions, by polling. One thread uses an executor at a time.
#pragma once

#include <coroutine>

#include "support/arena.h"
#include "support/list.h"

namespace simx {

// A suspended coroutine and its condition, in its executor's list.
struct Waiter : Listed<> {
    ~Waiter() {
        if (is_listed()) unlist();
    }

    bool (*is_ready)(Waiter&);
    std::coroutine_handle<> coroutine;
    int peer; // on whom the condition depends, or -1
};

class Executor {
  public:
    explicit Executor(Stockpile& stockpile) : arena_(stockpile) {}

    Arena& arena() { return arena_; }
    bool has_waiters() const { return !waiters_.empty(); }
    bool awaits_peers() const {
        bool any = false;
        for_each_awaited_peer([&](int /*peer*/) { any = true; });
        return any;
    }
    void enlist(Waiter& waiter) { waiters_.push(waiter); }

    // Resumes each coroutine whose condition holds, and returns whether there was any. Children suspend before their
    // parents, so one pass carries an event to the top.
    bool resume_ready() {
        bool resumed = false;
        Waiter* const last = waiters_.back();
        for (Waiter* waiter = waiters_.front(); waiter && !failure_;) {
            Waiter* const next = waiter == last ? nullptr : waiters_.after(*waiter);
            if (waiter->is_ready(*waiter)) {
                waiter->unlist();
                waiter->coroutine.resume();
                resumed = true;
            }
            waiter = next;
        }
        return resumed;
    }

    template <class Visitor>
    void for_each_awaited_peer(Visitor visit) const {
        for (const Waiter& waiter : waiters_)
            if (waiter.peer >= 0) visit(waiter.peer);
    }

    // After a failure nothing is ever resumed again.
    int failure() const { return failure_; }
    void fail(int error) {
        if (!failure_) failure_ = error;
        arena_.fail();
    }

  private:
    Arena arena_;
    List<Waiter> waiters_;
    int failure_ = SIMX_SUCCESS;
};

// Awaits `condition()`, which is polled and so may do work. It may take the awaited peer, to change that. With
// `Yields`, others get a turn first in any case.
template <class Condition, bool Yields = false>
class Until : Waiter {
  public:
    explicit Until(Condition condition, int awaited_peer = -1) : condition_(condition) { peer = awaited_peer; }

    bool await_ready() { return !Yields && holds(); }
    template <class Promise>
    void await_suspend(std::coroutine_handle<Promise> suspended) {
        coroutine = suspended;
        is_ready = [](Waiter& waiter) -> bool { return static_cast<Until&>(waiter).holds(); };
        suspended.promise().executor.enlist(*this);
    }
    void await_resume() {}

  private:
    bool holds() {
        if constexpr (std::is_invocable_v<Condition, int&>)
            return condition_(peer);
        else
            return condition_();
    }

    Condition condition_;
};

struct Always {
    bool operator()() const { return true; }
};
inline Until<Always, true> next_turn(int peer = -1) {
    return Until<Always, true>({}, peer);
}

} // namespace simx
