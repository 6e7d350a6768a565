// This file is instrumented like the core, so the model charges both alike.
#include "sim/references/flag_tree.hpp"

#include <smpi/smpi.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "support/processor.h"

namespace simx::sim {
namespace {

using Tier = int16_t simx_domains::*;

// From the smallest groups to the largest, and last a null one for the node.
std::vector<Tier> tiers_of(const Hardware& hardware, bool reduces) {
    std::vector<Tier> tiers{&simx_domains::numa, &simx_domains::package, nullptr};
    const bool caches_are_smaller = hardware.count(&simx_domains::cache) > hardware.count(&simx_domains::numa);
    if (reduces) tiers.insert(tiers.begin() + (caches_are_smaller ? 0 : 1), &simx_domains::cache);
    return tiers;
}

} // namespace

FlagTree::FlagTree(Cluster& cluster, int rank, simx_collective collective)
    : processor_(cluster.processor(rank)),
      reduces_(collective != simx_bcast),
      ranks_per_node_(int(cluster.model().seats.size())),
      node_(rank / ranks_per_node_),
      nodes_((cluster.ranks() - 1) / ranks_per_node_ + 1) {
    const std::vector<Seat>& seats = cluster.model().seats;
    const int self = processor_.rank;
    std::vector<int> candidates(std::min(ranks_per_node_, cluster.ranks() - node_ * ranks_per_node_));
    std::iota(candidates.begin(), candidates.end(), 0);

    int level = 0;
    for (const Tier tier : tiers_of(cluster.model().hardware, reduces_)) {
        if (tier && seats[self].known.*tier < 0) continue;
        const auto flags = [&](int owner) { return reinterpret_cast<Flag*>(processor_.node.flags(owner)) + 2 * level; };
        const auto label = [&](int member) { return tier ? seats[member].known.*tier : 0; };
        const auto leader_of = [&](int member) { return *std::ranges::find(candidates, label(member), label); };

        Group group{flags(leader_of(self)), {}, leader_of(self) == self};
        std::vector<int> leaders;
        for (const int member : candidates) {
            if (leader_of(member) == member)
                leaders.push_back(member);
            else if (member == self || leader_of(member) == self)
                group.up.push_back(flags(member) + 1);
        }
        if (!group.up.empty()) groups_.push_back(group);
        if (!group.leads) break;
        candidates = leaders;
        ++level;
    }
}

void FlagTree::Flag::post(uint64_t new_call, double new_value) {
    value = new_value;
    call.store(new_call, std::memory_order_release);
}

double FlagTree::Flag::await(uint64_t awaited_call) const {
    while (call.load(std::memory_order_acquire) != awaited_call) relax_briefly();
    return value;
}

double FlagTree::run(uint64_t call, double value) const {
    auto group = groups_.begin();
    for (; group != groups_.end() && group->leads; ++group)
        if (reduces_)
            for (const Flag* const flag : group->up) value += flag->await(call);

    if (group != groups_.end()) {
        if (reduces_) group->up[0]->post(call, value);
        value = group->down->await(call);
    } else if (nodes_ > 1) {
        value = processor_.use_simgrid([&] { return cross_network(value); });
    }
    while (group != groups_.begin()) (--group)->down->post(call, value);
    return value;
}

double FlagTree::cross_network(double value) const {
    const auto send = [&](int node) { MPI_Send(&value, 1, MPI_DOUBLE, node * ranks_per_node_, 0, MPI_COMM_WORLD); };
    const auto receive = [&](int node) {
        double received = 0;
        MPI_Recv(&received, 1, MPI_DOUBLE, node * ranks_per_node_, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        return received;
    };
    if (!reduces_) {
        const int parents_bit = int(std::bit_floor(unsigned(node_)));
        if (node_ > 0) value = receive(node_ - parents_bit);
        for (int bit = std::max(2 * parents_bit, 1); node_ + bit < nodes_; bit *= 2) send(node_ + bit);
        return value;
    }

    // The nodes beyond a power of two join in through a partner.
    const int power = int(std::bit_floor(unsigned(nodes_))), partner = node_ ^ power;
    if (node_ >= power) {
        send(partner);
        return receive(partner);
    }
    if (partner < nodes_) value += receive(partner);
    for (int bit = 1; bit < power; bit *= 2) {
        const int peer = (node_ ^ bit) * ranks_per_node_;
        double received = 0;
        MPI_Sendrecv(&value, 1, MPI_DOUBLE, peer, 0, &received, 1, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        value += received;
    }
    if (partner < nodes_) send(partner);
    return value;
}

} // namespace simx::sim
