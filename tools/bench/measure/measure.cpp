#include "measure.hpp"

#include <algorithm>
#include <vector>

#include "communicators.hpp"
#include "timing.hpp"
#include "workload.hpp"
#include "world.hpp"

namespace simx::bench {
namespace {

// Each root costs a share of the warm-up, and a persistent request of its own.
constexpr int most_roots = 8;

// From this many bytes over all ranks, one rank's writing and verifying would show as waiting time in another's
// call. Below it, meeting before the call would skew the ranks more than that work does.
constexpr size_t aligned_from = 4096;

class CollectiveCalls final : public Subject {
  public:
    explicit CollectiveCalls(const Cell& cell)
        : cell_(cell), comm_(make_communicator(cell)), workload_(cell, comm_.get()) {
        const int ranks = size_of(comm_.get());
        const int roots = cell.collective->has_root() ? std::min(ranks, most_roots) : 1;
        for (int turn = 0; turn < roots; ++turn) {
            calls_.push_back(workload_.call_with_root(turn * ranks / roots));
            if (cell.form == Form::persistent && cell.communicator != Communicator::fresh)
                cell.collective->issue(calls_.back().arguments, cell.form, requests_.emplace_back().out());
        }
    }

    Schedule schedule(double budget) const {
        return {budget, static_cast<int>(calls_.size()), cell_.bytes * size_of(MPI_COMM_WORLD) >= aligned_from};
    }

    void prepare() override {
        turn_ = round_ % calls_.size();
        workload_.write_inputs(calls_[turn_], round_);
    }

    void run() override {
        if (!requests_.empty())
            start_and_wait(requests_[turn_].in_out());
        else if (cell_.communicator == Communicator::fresh)
            call_on_duplicate(calls_[turn_].arguments);
        else
            call_once(calls_[turn_].arguments);
    }

    void check() override { workload_.verify_outputs(calls_[turn_], round_++); }

  private:
    static void start_and_wait(MPI_Request* request) {
        MPI_Start(request);
        MPI_Wait(request, MPI_STATUS_IGNORE);
    }

    void call_once(const Arguments& arguments) const {
        MPI_Request request = MPI_REQUEST_NULL;
        cell_.collective->issue(arguments, cell_.form, &request);
        if (cell_.form == Form::nonblocking) MPI_Wait(&request, MPI_STATUS_IGNORE);
        if (cell_.form == Form::persistent) {
            start_and_wait(&request);
            MPI_Request_free(&request);
        }
    }

    void call_on_duplicate(Arguments arguments) const {
        MPI_Comm_dup(comm_.get(), &arguments.comm);
        call_once(arguments);
        MPI_Comm_free(&arguments.comm);
    }

    Cell cell_;
    OwnedComm comm_;
    Workload workload_;
    std::vector<Workload::Call> calls_;
    std::vector<OwnedRequest> requests_;
    size_t round_ = 0;
    size_t turn_ = 0;
};

} // namespace

double measure(const Cell& cell, double budget) {
    CollectiveCalls calls(cell);
    return time_per_call(calls, calls.schedule(budget));
}

std::optional<double> measure_forced(const Cell& cell, double budget, const Controls& controls) {
    const ForcedChoice forced(cell);
    const auto fallbacks_before = controls.fallbacks();
    const auto fell_back = [&] { return world_maximum(controls.fallbacks() != fallbacks_before) > 0; };

    // One call usually tells, which saves the budget. Another root or a later call may still fall back.
    CollectiveCalls calls(cell);
    calls.prepare();
    calls.run();
    calls.check();
    if (fell_back()) return std::nullopt;
    const double seconds = time_per_call(calls, calls.schedule(budget));
    if (fell_back()) return std::nullopt;
    return seconds;
}

} // namespace simx::bench
