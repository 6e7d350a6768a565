// Runs nonblocking and persistent calls from the host's progress loop.
#pragma once

#include "engine/sequence.h"

namespace simx {

template <class Item>
class Queue {
  public:
    Item* front() const { return front_; }
    void push(Item& item) {
        item.next = nullptr;
        (front_ ? back_->next : front_) = &item;
        back_ = &item;
    }
    Item* pop() { return front_ ? std::exchange(front_, front_->next) : nullptr; }

  private:
    Item *front_ = nullptr, *back_ = nullptr;
};

// One call. The calls of a sequence run in the order of their submission.
class Job {
  public:
    explicit Job(void* owner) : owner_(owner) {}

  protected:
    ~Job() = default;
    virtual Task begin() noexcept = 0;
    virtual int end() noexcept = 0;

  private:
    friend class Scheduler;
    friend class Queue<Job>;

    void* owner_;
    Job* next = nullptr;
    Task task_;
    bool begun_ = false;
};

// A sequence's unfinished jobs. The one at the front is either in the scheduler's queue or being run by one thread.
struct Backlog {
    Sequence& sequence;
    Queue<Job> jobs = {};
    Backlog* next = nullptr;
};

// Its lock is never held while a job runs, so any thread may submit or progress, also from inside a job.
class Scheduler {
  public:
    explicit Scheduler(const bool& threads) : lock_(threads) {}

    // Returns the job's outcome if it ends at once, and otherwise SIMX_PENDING.
    int submit(Backlog& backlog, Job& job);
    // Relaxed: a thread that misses new work finds it in its next call.
    bool progress() { return parked_count_.load(std::memory_order_relaxed) > 0 && progress_parked(); }

  private:
    bool progress_parked();
    int advance(Backlog& backlog, Job& job, bool& moved);
    void park(Backlog& backlog);

    OptionalLock lock_;
    Queue<Backlog> parked_;
    std::atomic<int> parked_count_ = 0;
};

} // namespace simx
