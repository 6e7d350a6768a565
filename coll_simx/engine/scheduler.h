// Runs nonblocking and persistent calls from the host's progress loop. Any number are under way at once. A call that
// cannot go on is parked until a channel or a message wakes it, so progress costs time only for those that can move.
#pragma once

#include "engine/execution.h"

namespace simx {

class Scheduler;

// One nonblocking call, or one start of a persistent request.
class Job : public Sleeper, public Listed<Scheduler>, public Listed<Sequence> {
  public:
    explicit Job(void* owner) : owner_(owner) {}

    void wake() noexcept final;

  protected:
    ~Job() = default;
    virtual Task begin(Execution& execution) = 0;

  private:
    friend class Scheduler;

    enum class State : uint8_t { running, ready, parked };

    void* owner_;
    Context* context_ = nullptr;
    Sequence* sequence_ = nullptr;
    uint32_t number_ = 0;
    State state_ = State::running;
    bool woken_ = false;             // while running
    Execution* execution_ = nullptr; // once it has begun
    Task task_;
};

// Its lock is never held while a job runs, so any thread may submit or progress, also from inside a job.
class Scheduler {
  public:
    Scheduler(Process& process, const bool& threads) : process_(process), lock_(threads) {}

    // Returns the job's outcome if it ends at once, and otherwise SIMX_PENDING. A `lazy` one begins in progress().
    int submit(Job& job, Context& context, Sequence& sequence, uint32_t number, bool lazy);
    // Relaxed: a thread that misses new work finds it in its next call.
    simx_activity progress() {
        if (pending_.load(std::memory_order_relaxed) == 0) return SIMX_NOTHING_PENDING;
        return progress_pending() ? SIMX_MOVED : SIMX_WAITING;
    }
    const std::atomic<int>& pending() const { return pending_; }

  private:
    friend class Job;

    bool progress_pending();
    bool run_ready(int parked);
    bool is_admitted(const Job& job) const;
    int advance(Job& job, bool& moved);
    void put_aside(Job& job, bool restless);
    void retire(Job& job);
    void make_ready(Job& job);
    void add_pending(int count) {
        pending_.store(pending_.load(std::memory_order_relaxed) + count, std::memory_order_relaxed);
    }

    Process& process_;
    OptionalLock lock_;
    List<Job, Scheduler> ready_, parked_;
    int ready_count_ = 0;
    std::atomic<int> pending_ = 0;
};

} // namespace simx
