#include "engine/scheduler.h"

#include "engine/process.h"

namespace simx {
namespace {

// Each progress also polls this many parked calls in turn. That is the quickest way while there are no more, and it
// brings the others their timeouts, failures, and any wake-up that was missed.
constexpr int polled_anyway = 2;
// The rest of MPI gets its turn, however long the messages are.
constexpr int most_rounds = 8, most_passes = 64;

} // namespace

void Job::wake() noexcept {
    Scheduler& scheduler = context_->process().scheduler;
    const auto held = scheduler.lock_.hold();
    woken_ = true;
    if (state_ == State::parked) scheduler.make_ready(*this);
}

void Scheduler::make_ready(Job& job) {
    SIMX_INVARIANT(job.state_ != Job::State::ready);
    if (job.state_ == Job::State::parked) job.Listed<Scheduler>::unlist();
    job.state_ = Job::State::ready;
    ready_.push(job);
    ++ready_count_;
}

// Calls that share a number, or whose tags could, run one after another.
bool Scheduler::is_admitted(const Job& job) const {
    const Job* const first = job.sequence_->pending.front();
    if (!first || first == &job) return true;
    return !job.sequence_->is_aside() && job.number_ - first->number_ < job.context_->tags().most_at_once();
}

bool Scheduler::may_begin(const Job& job) {
    const auto held = lock_.hold();
    return is_admitted(job);
}

int Scheduler::enter(Job& job, int outcome, bool restless) {
    Sequence& sequence = *job.sequence_;
    const auto held = lock_.hold();
    sequence.next = job.number_ + 1;
    sequence.pending.push(job);
    sequence.has_pending.store(true, std::memory_order_relaxed);
    add_pending(1);
    outcome == SIMX_PENDING ? put_aside(job, restless) : retire(job);
    return outcome;
}

bool Scheduler::progress_pending() {
    const bool many = pending_.load(std::memory_order_relaxed) > polled_anyway;
    bool moved = false;
    for (int round = 0; round < (many ? most_rounds : 1); ++round) {
        try {
            if (many) node_.wake_sleepers();
        } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): a call that polls will meet it too
        }
        if (!run_ready(round == 0 ? polled_anyway : 0)) break;
        moved = true;
    }
    return moved;
}

bool Scheduler::run_ready(int parked) {
    int turns = 0;
    {
        const auto held = lock_.hold();
        for (; parked > 0 && !parked_.empty(); --parked) make_ready(*parked_.front());
        turns = ready_count_;
    }
    bool moved = false;
    for (; turns > 0; --turns) {
        auto taking = lock_.hold();
        Job* const job = ready_.pop();
        if (!job) break;
        --ready_count_;
        job->state_ = Job::State::running;
        job->woken_ = false;
        const bool admitted = job->execution_ || is_admitted(*job);
        taking.release();

        int outcome = admitted && !job->execution_ ? begin(*job) : SIMX_PENDING;
        if (job->execution_) outcome = advance(*job, true, moved);
        auto held = lock_.hold();
        if (outcome == SIMX_PENDING) {
            put_aside(*job, false);
            continue;
        }
        const int before = ready_count_;
        retire(*job);
        turns += ready_count_ - before;
        held.release();
        moved = true;
        simx_host_finished(job->owner_, outcome);
    }
    answers_.flush();
    return moved;
}

int Scheduler::advance(Job& job, bool in_round, bool& moved) {
    Execution& execution = *job.execution_;
    execution.is_in_round = in_round;
    for (int pass = 1; !execution.is_last_poll && !job.task_.done(); ++pass) {
        execution.is_last_poll = pass == most_passes;
        if (!execution.poll()) break;
        moved = true;
    }
    execution.is_in_round = false;
    if (std::exchange(execution.is_last_poll, false)) execution.keep_polling();
    return job.task_.done() || execution.failure() ? end(job) : SIMX_PENDING;
}

void Scheduler::put_aside(Job& job, bool restless) {
    if (restless || job.woken_ || (job.execution_ && job.execution_->is_restless())) return make_ready(job);
    job.state_ = Job::State::parked;
    parked_.push(job);
}

void Scheduler::retire(Job& job) {
    Sequence& sequence = *job.sequence_;
    job.Listed<Sequence>::unlist();
    add_pending(-1);
    Job* const first = sequence.pending.front();
    sequence.oldest.store(first ? first->number_ : sequence.next, std::memory_order_relaxed);
    if (first && first->state_ == Job::State::parked && !first->execution_) make_ready(*first);
    if (!first) sequence.has_pending.store(false, std::memory_order_release);
}

} // namespace simx
