#include "placement/locating.h"

#include <numeric>

#include "algorithms/parts/circulant.h"

namespace simx {
namespace {

// This few ranks of one node exchange in one step wherever they sit.
constexpr int most_without_placement = 8;

} // namespace

bool needs_placement(const Context& context) {
    // Bystanders may skip a call on an intercommunicator.
    return context.group().remote_size == 0 &&
           (!context.on_one_node() || context.group().size > most_without_placement);
}

Task exchange_locations(const Team& team, Locations& locations) {
    const Context& context = team.execution().context();
    int node = 0;
    while (simx_host_neighbor(context.network(), node) < 0) ++node;
    Array<Location> all(team.arena(), team.size());
    all[team.rank()] = {node, simx_host_domains(team.process().host), *team.process().settings.crowded,
                        team.process().node_has_devices};
    co_await circulant_allgather(team, Blocks(Data(all.data(), all.size_bytes()), sizeof(Location)), 4);
    locations.assign(all.begin(), all.end());
}

std::optional<Locations> look_up_locations(const Context& context, const Locations& world) {
    Locations locations(context.group().size);
    for (int rank = 0; rank < context.group().size; ++rank) {
        const int world_rank = simx_host_world_rank(context.network(), rank);
        if (world_rank < 0) return std::nullopt;
        locations[rank] = world[world_rank];
    }
    return locations;
}

void learn_of_devices(Context& context, const Locations& locations) {
    if (std::ranges::any_of(locations, &Location::has_devices)) context.expect_devices();
}

std::shared_ptr<const Placement> place(Context& context, Locations locations) {
    const int rank = context.group().rank;
    learn_of_devices(context, locations);
    if (std::ranges::count(locations, locations[rank].node, &Location::node) <= most_without_placement)
        for (Location& location : locations) location.domains = {-1, -1, -1};
    std::vector<int> members(locations.size());
    std::iota(members.begin(), members.end(), 0);
    return Placement::of(members, rank, locations);
}

} // namespace simx
