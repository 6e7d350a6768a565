// What the ranks of one simulation do. They take turns on one thread, and share this object.
#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <simgrid/s4u/Barrier.hpp>

#include "sim/node/cluster.hpp"
#include "sim/options.hpp"
#include "sim/timing.hpp"
#include "sim/workload.hpp"

namespace simx::sim {

// The contenders beside SimGrid's selectors.
inline const std::string simx_itself = "simx", flag_tree = "flag-tree";

class Job {
  public:
    // Writes a Timing to `results` for each cell.
    Job(const Options& options, std::span<const Cell> cells, const std::string& contender, std::FILE* results);

    void run_rank(int rank);

  private:
    using Call = std::function<void()>;

    void run_simx(int rank);
    void run_flag_tree(int rank);
    void run_selector(int rank);

    Workload prepare(const Cell& cell, int rank, Workload::Buffers& own_buffers);
    void time_once(const Workload& workload, const Call& call);
    void time_when_warm(const Workload& workload, Processor& processor, const Call& call);
    void call_as_program(const Workload& workload, Processor& processor, const Call& call, bool timed);
    void publish();
    // Waits for all ranks, which takes no simulated time. The last to come does `once`.
    void meet(const std::function<void()>& once = [] {});

    const Options& options_;
    std::span<const Cell> cells_;
    const std::string& contender_;
    std::FILE* results_;
    std::unique_ptr<Cluster> cluster_; // if the contender runs on modelled nodes
    simgrid::s4u::BarrierPtr barrier_;
    int arrived_ = 0;
    Workload::Buffers shared_buffers_;
    Timing timing_;
    std::vector<Timing> samples_;
    uint64_t effort_ = 0; // of the cluster, when the ranks last met
};

} // namespace simx::sim
