#include "placement/groups.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace simx {
namespace {

enum class Tier { node, package, numa, cache };

int label(const Location& location, Tier tier) {
    switch (tier) {
        case Tier::node: return location.node;
        case Tier::package: return location.domains.package;
        case Tier::numa: return location.domains.numa;
        default: return location.domains.cache;
    }
}

std::unique_ptr<Placement> divide(std::span<const int> members, std::span<const Location> locations, Tier tier) {
    auto placement = std::make_unique<Placement>();
    std::unordered_map<int, int> numbers;
    for (const int member : members)
        placement->groups.push_back(numbers.emplace(label(locations[member], tier), int(numbers.size())).first->second);

    std::vector<int> sizes(numbers.size());
    for (const int group : placement->groups) ++sizes[group];
    placement->starts.resize(sizes.size() + 1);
    std::partial_sum(sizes.begin(), sizes.end(), placement->starts.begin() + 1);
    placement->smallest = *std::ranges::min_element(sizes);
    placement->largest = *std::ranges::max_element(sizes);
    placement->between_nodes = tier == Tier::node;
    placement->crowded =
        placement->between_nodes && std::ranges::any_of(members, [&](int member) { return locations[member].crowded; });
    placement->in_rank_order = std::ranges::is_sorted(placement->groups);

    std::vector<int> next = placement->starts;
    placement->ranks.resize(members.size());
    placement->peers.resize(members.size());
    for (size_t rank = 0; rank < members.size(); ++rank) {
        const int position = next[placement->groups[rank]]++;
        placement->positions.push_back(position);
        placement->ranks[position] = int(rank);
        placement->peers[position] = members[rank];
    }
    return placement;
}

} // namespace

std::unique_ptr<const Placement> Placement::of(std::span<const int> members, int rank,
                                               std::span<const Location> locations) {
    for (const Tier tier : {Tier::node, Tier::package, Tier::numa, Tier::cache}) {
        std::unique_ptr<Placement> placement = divide(members, locations, tier);
        const Groups groups(*placement);
        if (groups.count() == 1 || (groups.largest() == 1 && tier != Tier::node)) continue;
        const int own = groups.group_of(rank);
        placement->within = of(std::span(placement->peers).subspan(groups.start(own), groups.size(own)),
                               groups.index_of(rank), locations);
        return placement;
    }
    return nullptr;
}

} // namespace simx
