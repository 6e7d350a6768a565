// The reference for short calls: a lean tree of flags, in the shape of Open MPI's xhc. Going up, a group's leader reads
// a line of each member; going down, all members read one line of the leader's. It knows what the binding tells, and
// has neither acknowledgements nor any generality. Leaders of nodes use a binomial tree or recursive doubling.
#pragma once

#include <atomic>

#include "sim/node/cluster.hpp"
#include "simx/call.h"

namespace simx::sim {

// One rank's part.
class FlagTree {
  public:
    static bool serves(simx_collective collective, size_t bytes) {
        return collective == simx_barrier ||
               (bytes == sizeof(double) && (collective == simx_bcast || collective == simx_allreduce));
    }

    FlagTree(Cluster& cluster, int rank, simx_collective collective);
    // Returns rank 0's value for a bcast, and otherwise the sum. `call` must be new, and not zero.
    double run(uint64_t call, double value) const;

  private:
    struct alignas(128) Flag {
        void post(uint64_t new_call, double new_value);
        double await(uint64_t awaited_call) const;

        std::atomic<uint64_t> call;
        double value;
    };
    struct Group {
        Flag* down;
        std::vector<Flag*> up; // of the other members if this rank leads, and otherwise its own
        bool leads;
    };

    double cross_network(double value) const;

    Processor& processor_;
    bool reduces_;
    int ranks_per_node_, node_, nodes_;
    std::vector<Group> groups_; // from the smallest, up to the first that another rank leads
};

} // namespace simx::sim
