// The core's host on a simulated rank: messages go through SimGrid's MPI. Only modelled nodes have shared memory.
#pragma once

#include <smpi/smpi.h>

#include <array>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "sim/node/cluster.hpp"
#include "simx/core.h"

// There is one communicator, so its state is the process's.
struct simx_network {
    int rank, ranks_per_node;
    simx::sim::Cluster* cluster; // or null
    // Unfinished messages, and the request of each.
    std::vector<simx_message*> messages = {};
    std::vector<MPI_Request> requests = {};
    std::unordered_map<int, uint16_t> sent = {}, received = {}; // messages, by peer
};

struct simx_host {
    simx_network world;
};

namespace simx::sim {

// The core of one rank.
class Core {
  public:
    // Throws std::runtime_error if the rules file, which may be unnamed, cannot be used.
    Core(int rank, int ranks, int ranks_per_node, const std::string& rules_file, Cluster* cluster = nullptr);
    Core(const Core&) = delete;

    // Maps the pools of the node, once all its ranks have made theirs.
    void meet_neighbors();
    // Starts afresh with a communicator that knows its placement. All ranks call this together.
    void make_communicator(simx_collective collective, const simx_forced& forced);
    // Returns whether what was forced could apply.
    bool run(simx_call call);
    // Whether a rule leaves the call to another component, of which a simulation has none.
    bool would_leave(simx_call call);

  private:
    simx_host host_;
    simx_group group_;
    std::array<simx_forced, SIMX_COLLECTIVE_COUNT> forced_ = {};
    std::unique_ptr<simx_process, void (*)(simx_process*)> process_{nullptr, simx_process_destroy};
    std::unique_ptr<simx_communicator, void (*)(simx_communicator*)> communicator_{nullptr, simx_communicator_destroy};
};

} // namespace simx::sim
