// Runs nonblocking and persistent calls from the host's progress loop. Any number are under way at once. A call that
// cannot go on is parked until a channel or a message wakes it, so progress costs time only for those that can move.
#pragma once

#include "engine/answers.h"
#include "engine/executions.h"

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
    Scheduler(Node& node, Executions& executions, Answers& answers, const bool& threads)
        : node_(node), executions_(executions), answers_(answers), lock_(threads) {}

    // Returns the job's outcome if it ends at once, and otherwise SIMX_PENDING. A `lazy` one begins in progress().
    int submit(std::derived_from<Job> auto& job, Context& context, Sequence& sequence, uint32_t number, bool lazy) {
        SIMX_INVARIANT(!job.execution_);
        job.context_ = &context;
        job.sequence_ = &sequence;
        job.number_ = number;
        job.woken_ = false;
        // Acquire: other threads are done with the sequence. Only this one can give it a pending call.
        const bool alone = !sequence.has_pending.load(std::memory_order_acquire);
        if (lazy || (!alone && !may_begin(job))) return enter(job, SIMX_PENDING, lazy);

        bool moved = false;
        int outcome = begin(job);
        if (outcome == SIMX_PENDING) outcome = job.task_.done() ? end(job) : advance(job, false, moved);
        if (!alone || outcome == SIMX_PENDING) return enter(job, outcome, false);
        sequence.oldest.store(sequence.next = number + 1, std::memory_order_relaxed);
        return outcome;
    }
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
    bool may_begin(const Job& job);
    // These three return SIMX_PENDING, or the outcome of a job that has ended.
    int begin(auto& job) {
        try {
            if (!job.sequence_->failure.load(std::memory_order_relaxed)) job.execution_ = &executions_.borrow();
        } catch (const std::bad_alloc&) {
            job.sequence_->failure.store(SIMX_ERROR_MEMORY, std::memory_order_relaxed);
        }
        if (!job.execution_) return job.sequence_->failure.load(std::memory_order_relaxed);
        job.execution_->begin(*job.context_, *job.sequence_, job.number_, &job);
        job.task_ = job.execution_->launch([&] { return job.begin(*job.execution_); });
        return SIMX_PENDING;
    }
    int advance(Job& job, bool in_round, bool& moved);
    int end(Job& job) {
        job.task_ = {};
        return executions_.give_back(*std::exchange(job.execution_, nullptr));
    }
    int enter(Job& job, int outcome, bool restless);
    void put_aside(Job& job, bool restless);
    void retire(Job& job);
    void make_ready(Job& job);
    void add_pending(int count) {
        pending_.store(pending_.load(std::memory_order_relaxed) + count, std::memory_order_relaxed);
    }

    Node& node_;
    Executions& executions_;
    Answers& answers_;
    OptionalLock lock_;
    List<Job, Scheduler> ready_, parked_;
    int ready_count_ = 0;
    std::atomic<int> pending_ = 0;
};

} // namespace simx
