#include "sim/node/cluster.hpp"

#include <algorithm>
#include <set>

namespace simx::sim {

Cluster::Cluster(const NodeModel& model, int ranks) : model_(model) {
    const int per_node = int(model.seats.size());
    for (int rank = 0; rank < ranks; ++rank) {
        if (rank % per_node == 0) nodes_.emplace_back(model.hardware, std::min(per_node, ranks - rank));
        processors_.emplace_back(nodes_.back(), rank % per_node, model.seats[rank % per_node]);
    }
}

void Cluster::reset_counts() {
    for (Node& node : nodes_) node.links.reset();
    for (Processor& processor : processors_) processor.reset_counts();
}

Stamp Cluster::finish() const {
    return std::ranges::max_element(processors_, {}, [](const Processor& each) { return each.stamp().time; })->stamp();
}

// Among the links that serve any rank.
Imbalance Cluster::imbalance_of(LinkKind kind) const {
    Imbalance imbalance;
    std::set<std::pair<const Node*, int>> seen;
    for (const Processor& processor : processors_) {
        const int number = link_of(kind, model_.hardware.cores[processor.seat.core]);
        if (seen.emplace(&processor.node, number).second)
            imbalance.add(processor.node.links.bytes_through(kind, number));
    }
    return imbalance;
}

Counts Cluster::counts() const {
    Counts counts;
    counts.critical_path = finish().path;
    for (const Processor& processor : processors_) counts.ranks.add(processor.bytes_moved());
    double longest = 0;
    for (int kind = 0; kind < link_kind_count; ++kind) {
        const Imbalance links = imbalance_of(LinkKind(kind));
        const double busy = links.most / model_.hardware.rate_of(LinkKind(kind));
        if (busy <= longest) continue;
        longest = busy;
        counts.links = links;
        counts.link_kind = LinkKind(kind);
    }
    return counts;
}

uint64_t Cluster::effort() const {
    uint64_t effort = 0;
    for (const Processor& processor : processors_) effort += processor.effort();
    return effort;
}

} // namespace simx::sim
