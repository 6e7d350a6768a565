// The modelled nodes of a job, with a processor for each rank.
#pragma once

#include <deque>
#include <tuple>

#include "sim/node/processor.hpp"

namespace simx::sim {

class Cluster {
  public:
    Cluster(const NodeModel& model, int ranks);

    Processor& processor(int rank) { return processors_[rank]; }
    const NodeModel& model() const { return model_; }
    int ranks() const { return int(processors_.size()); }

    // A message carries its sender's stamp, so that a path can cross the network.
    void stamp_message(int sender, int receiver, int tag) {
        stamps_[{sender, receiver, tag}] = processor(sender).stamp();
    }
    Stamp take_stamp(int sender, int receiver, int tag) { return stamps_.extract({sender, receiver, tag}).mapped(); }

    void reset_counts();
    // That of the rank that is furthest in time.
    Stamp finish() const;
    Counts counts() const;
    uint64_t effort() const;

  private:
    Imbalance imbalance_of(LinkKind kind) const;

    const NodeModel& model_;
    std::deque<Node> nodes_;
    std::deque<Processor> processors_;
    std::map<std::tuple<int, int, int>, Stamp> stamps_;
};

} // namespace simx::sim
