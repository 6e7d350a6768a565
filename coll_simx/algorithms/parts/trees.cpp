#include "algorithms/parts/trees.h"

namespace simx {

Task broadcast_down(const Team& team, Tree tree, Data data, size_t segment) {
    const Segments segments(data.size(), segment);
    const auto receive = [&](size_t k) {
        return tree.parent < 0 ? Task() : team.receive(tree.parent, data[segments[k]]);
    };
    constexpr size_t window = 3;
    Task arrivals[window] = {receive(0), {}, {}};
    size_t posted = 1;
    for (; posted < window && !arrivals[0].done(); ++posted) arrivals[posted] = receive(posted);

    Tasks sends;
    for (size_t k = 0; k < segments.count(); ++k) {
        co_await arrivals[k % window];
        // Children on a node share one copy only if their channels are free. On a network, further segments in flight
        // hide the latency.
        co_await sends.at_most(team.on_one_node() ? 0 : window - 1);
        sends.add(team.feed(Ranks(tree.children), data[segments[k]]));
        for (; posted <= k + window && posted < segments.count(); ++posted) arrivals[posted % window] = receive(posted);
    }
    co_await sends;
}

Task scatter_down(const Team& team, const Tree& tree, const Blocks& sizes, Data held) {
    if (tree.parent >= 0) co_await team.receive(tree.parent, held);
    Tasks sends;
    for (size_t i = 0; i < tree.children.size(); ++i)
        sends.add(team.send(tree.children[i], part_of(held, tree, sizes, tree.below[i])));
    co_await sends;
}

Task gather_up(const Team& team, const Tree& tree, const Blocks& sizes, Data held) {
    Tasks receives;
    for (size_t i = tree.children.size(); i-- > 0;)
        receives.add(team.receive(tree.children[i], part_of(held, tree, sizes, tree.below[i])));
    co_await receives;
    if (tree.parent >= 0) co_await team.send(tree.parent, held);
}

} // namespace simx
