#include "sim/job.hpp"

#include <algorithm>
#include <simgrid/s4u/Actor.hpp>
#include <simgrid/s4u/Engine.hpp>

#include "sim/host.hpp"
#include "sim/node/loopback.hpp"
#include "sim/references/flag_tree.hpp"

namespace simx::sim {
namespace {

namespace s4u = simgrid::s4u;
using Status = Timing::Status;

// simx needs about 250 fragments on a channel to settle on a way to copy. A full node would take minutes for those.
constexpr int most_warm_ups = 400, most_timed_calls = 15;
constexpr uint64_t effort_for_warm_ups = 60'000;

} // namespace

Job::Job(const Options& options, std::span<const Cell> cells, const std::string& contender, std::FILE* results)
    : options_(options),
      cells_(cells),
      contender_(contender),
      results_(results),
      barrier_(s4u::Barrier::create(options.ranks)) {
    if (options.node && (contender == simx_itself || contender == flag_tree))
        cluster_ = std::make_unique<Cluster>(*options.node, options.ranks);
}

void Job::run_rank(int rank) {
    contender_ == simx_itself ? run_simx(rank) : contender_ == flag_tree ? run_flag_tree(rank) : run_selector(rank);
}

void Job::run_simx(int rank) {
    Core core(rank, options_.ranks, options_.ranks_per_node, options_.rules_file, cluster_.get());
    meet();
    core.meet_neighbors();
    Workload::Buffers buffers;
    for (const Cell& cell : cells_) {
        const Workload workload = prepare(cell, rank, buffers);
        const auto call = [&] {
            if (!core.run(workload.simx_form())) timing_.status = Status::inapplicable;
        };
        core.make_communicator(cell.collective, cell.forced);
        cluster_ ? time_when_warm(workload, cluster_->processor(rank), call) : time_once(workload, call);
        if (timing_.status != Status::wrong && core.would_leave(workload.simx_form())) timing_.status = Status::left;
        publish();
    }
}

void Job::run_flag_tree(int rank) {
    Processor& processor = cluster_->processor(rank);
    Workload::Buffers buffers;
    uint64_t calls = 0;
    for (const Cell& cell : cells_) {
        const Workload workload = prepare(cell, rank, buffers);
        const FlagTree tree(*cluster_, rank, cell.collective);
        time_when_warm(workload, processor, [&] {
            double value = workload.given().empty() ? 0 : workload.given()[0];
            processor.run_call([&] { value = tree.run(++calls, value); });
            std::ranges::fill(workload.result(), value);
        });
        publish();
    }
}

void Job::run_selector(int rank) {
    MPI_Op sum = options_.node ? make_timed_sum(options_.node->hardware.speeds) : MPI_SUM;
    Workload::Buffers buffers;
    for (const Cell& cell : cells_) {
        const Workload workload = prepare(cell, rank, buffers);
        time_once(workload, [&] { workload.call_mpi(sum); });
        publish();
    }
}

Workload Job::prepare(const Cell& cell, int rank, Workload::Buffers& own_buffers) {
    const auto make_workload = [&] {
        return Workload(cell.collective, cell.bytes, rank, options_.ranks,
                        options_.check ? own_buffers : shared_buffers_);
    };
    // Shared buffers must stop growing before anybody points into them, and the root's are the largest.
    if (rank == 0) make_workload();
    meet();
    return make_workload();
}

// A time runs from an instant at which all ranks enter the call until the last one leaves it.
void Job::time_once(const Workload& workload, const Call& call) {
    // A selector may set up in its first call of any size. None does for alltoall, the slowest to simulate.
    if (!options_.selectors.empty() && workload.simx_form().collective != simx_alltoall) call();
    if (options_.check) workload.fill();
    meet();
    const double start = s4u::Engine::get_clock();
    call();
    timing_.seconds = std::max(timing_.seconds, s4u::Engine::get_clock() - start);
    if (options_.check && !workload.result_is_right()) timing_.status = Status::wrong;
}

// Caches and simx's choice of a way to copy depend on earlier calls, so this takes the median of a few among many.
void Job::time_when_warm(const Workload& workload, Processor& processor, const Call& call) {
    meet([&] { effort_ = cluster_->effort(); });
    const uint64_t enough = effort_ + effort_for_warm_ups;
    int warm_ups = 0;
    for (; options_.warm_ups ? warm_ups < *options_.warm_ups : warm_ups < most_warm_ups && effort_ < enough; ++warm_ups)
        call_as_program(workload, processor, call, false);
    for (int left = std::clamp(warm_ups / 4, 1, most_timed_calls); left > 0; --left)
        call_as_program(workload, processor, call, true);
    meet([&] {
        std::ranges::sort(samples_, {}, &Timing::seconds);
        const Timing& median = samples_[samples_.size() / 2];
        timing_ = {timing_.status, median.seconds, median.counts};
        samples_.clear();
    });
}

// A program writes its input before a call, and reads the result after it, which decides what is in the caches.
void Job::call_as_program(const Workload& workload, Processor& processor, const Call& call, bool timed) {
    const std::span<const double> given = workload.given(), result = workload.result();
    if (timed && options_.check) workload.fill();
    processor.run([&] { processor.move({.to = given.data(), .size = given.size_bytes()}); });
    meet([&] {
        s4u::this_actor::sleep_for(1e-6); // for the last stores to arrive
        cluster_->reset_counts();
    });
    const double start = s4u::Engine::get_clock();
    call();
    meet([&] {
        if (timed) samples_.push_back({Status::timed, cluster_->finish().time * 1e-9 - start, cluster_->counts()});
        effort_ = cluster_->effort();
    });
    processor.run([&] { processor.move({.from = result.data(), .size = result.size_bytes()}); });
    if (timed && options_.check && !workload.result_is_right()) timing_.status = Status::wrong;
}

void Job::publish() {
    meet([&] {
        std::fwrite(&timing_, sizeof timing_, 1, results_);
        timing_ = {};
    });
}

void Job::meet(const std::function<void()>& once) {
    if (++arrived_ == options_.ranks) {
        arrived_ = 0;
        once();
    }
    barrier_->wait();
}

} // namespace simx::sim
