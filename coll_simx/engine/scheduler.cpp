#include "engine/scheduler.h"

namespace simx {

int Scheduler::submit(Backlog& backlog, Job& job) {
    {
        const auto held = lock_.hold();
        backlog.jobs.push(job);
        if (backlog.jobs.front() != &job) return SIMX_PENDING;
    }
    bool moved = false;
    return advance(backlog, job, moved);
}

bool Scheduler::progress_parked() {
    bool moved = false;
    for (int turns = parked_count_.load(std::memory_order_relaxed); turns > 0; --turns) {
        auto held = lock_.hold();
        Backlog* const backlog = parked_.pop();
        if (!backlog) break;
        parked_count_.store(parked_count_.load(std::memory_order_relaxed) - 1, std::memory_order_relaxed);
        Job& job = *backlog->jobs.front();
        held = {};

        const int outcome = advance(*backlog, job, moved);
        if (outcome == SIMX_PENDING) continue;
        moved = true;
        turns += parked_count_.load(std::memory_order_relaxed) > 0; // the sequence's next job
        simx_host_finished(job.owner_, outcome);
    }
    return moved;
}

int Scheduler::advance(Backlog& backlog, Job& job, bool& moved) {
    Sequence& sequence = backlog.sequence;
    if (!std::exchange(job.begun_, true)) job.task_ = job.begin();
    // The rest of MPI gets its turn, however long the message.
    for (int passes = 64; passes > 0 && !job.task_.done() && sequence.poll(); --passes) moved = true;

    int outcome = SIMX_PENDING;
    if (job.task_.done() || sequence.failure()) {
        job.task_ = {};
        job.begun_ = false;
        outcome = job.end();
    }
    const auto held = lock_.hold();
    if (outcome != SIMX_PENDING) backlog.jobs.pop();
    if (backlog.jobs.front()) park(backlog);
    return outcome;
}

void Scheduler::park(Backlog& backlog) {
    parked_.push(backlog);
    parked_count_.store(parked_count_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
}

} // namespace simx
