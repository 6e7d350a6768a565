#include "support/plan.h"

#include <string_view>
#include <utility>

namespace unit {
namespace {

size_t some_count(const Spec& spec) {
    if (!spec.skewed) return spec.count;
    return dice.pick<size_t>({0, 1, spec.count / 3, spec.count, spec.count + 1, dice.one_in(4) ? 5 * spec.count : 0});
}

simx_shape shape_of_blocks(simx_collective collective) {
    const std::string_view name = simx_collective_name(collective);
    if (collective == simx_reduce_scatter) return SIMX_COUNTED;
    return name.ends_with('v') ? SIMX_VARYING : name.ends_with('w') ? SIMX_TYPED : SIMX_REGULAR;
}

// Two dimensions, which may be periodic and as short as one rank.
void connect_as_grid(std::vector<Role>& roles) {
    const int size = int(roles.size());
    int width = dice.between(1, 4);
    while (size % width != 0) --width;
    for (const auto& [stride, side] : {std::pair{1, width}, {width, size / width}}) {
        const bool periodic = dice.one_in(2);
        for (int rank = 0; rank < size; ++rank) {
            Role& role = roles[rank];
            const int at = rank / stride % side;
            for (const int to : {at - 1, at + 1}) {
                const int other = periodic || (to >= 0 && to < side) ? rank + ((to + side) % side - at) * stride : -1;
                role.sources.push_back({other, other < 0 ? other : other + 1, int(role.sources.size()) ^ 1});
                role.in_neighbors.push_back(other);
                role.out_neighbors.push_back(other);
            }
            role.cartesian = true;
        }
    }
}

void connect(std::vector<Role>& roles, int from, int to) {
    roles[to].sources.push_back({from, from + 1, int(roles[from].out_neighbors.size())});
    roles[to].in_neighbors.push_back(from);
    roles[from].out_neighbors.push_back(to);
}

// Edges may be loops or repeated.
void connect_at_random(std::vector<Role>& roles) {
    const int size = int(roles.size());
    for (int edges = dice.between(size, 3 * size); edges > 0; --edges) {
        const int from = dice.below(size), to = dice.below(size);
        connect(roles, from, to);
    }
}

void plan_neighborhood(std::vector<Role>& roles, const Spec& spec) {
    if (!spec.star) (dice.one_in(2) ? connect_as_grid : connect_at_random)(roles);
    for (int to = 0; spec.star && to < int(roles.size()); ++to)
        if (to != spec.root) connect(roles, spec.root, to);
    const bool same_to_all = spec.collective <= simx_neighbor_allgatherv;
    for (Role& role : roles) {
        role.receive_shape = shape_of_blocks(spec.collective);
        role.send_shape = same_to_all ? SIMX_REGULAR : role.receive_shape;
        role.send_counts.resize(same_to_all ? 1 : role.out_neighbors.size());
        for (size_t& count : role.send_counts) count = some_count(spec);
        for (Source& source : role.sources) source.block *= !same_to_all;
    }
}

// Both groups of an intercommunicator divide a vector of one length.
std::vector<size_t> shares(const Member& member, const Spec& spec) {
    std::vector<size_t> counts(member.group.size, spec.count * std::max(member.group.remote_size, 1));
    for (size_t& count : counts) {
        const size_t kept = std::min(count, some_count(spec));
        if (spec.skewed) counts[dice.below(member.group.size)] += std::exchange(count, kept) - kept;
    }
    return counts;
}

void plan_member(std::vector<Role>& roles, const Member& member, const Spec& spec, bool hears_root) {
    Role& role = roles[member.member];
    const simx_shape shape = shape_of_blocks(spec.collective);
    const int first = member.first_remote, end = first + member.peers(), rank = member.group.rank;
    const bool is_root = member.member == spec.root;
    const auto give_one = [&] {
        role.send_shape = SIMX_REGULAR;
        role.send_counts = {some_count(spec)};
    };
    const auto give_each = [&] {
        role.send_shape = shape;
        for (int peer = first; peer < end; ++peer) role.send_counts.push_back(some_count(spec));
    };
    const auto get_one = [&](Source source) {
        role.receive_shape = SIMX_REGULAR;
        role.sources = {source};
    };
    const auto get_each = [&](int block) {
        role.receive_shape = shape;
        for (int peer = first; peer < end; ++peer) role.sources.push_back({peer, peer + 1, block});
    };

    switch (spec.collective) {
        case simx_barrier: break;
        case simx_bcast:
            if (is_root) give_one();
            if (is_root || hears_root) get_one({spec.root, spec.root + 1, 0});
            break;
        case simx_gather:
        case simx_gatherv:
            if (hears_root) give_one();
            if (is_root) get_each(0);
            break;
        case simx_scatter:
        case simx_scatterv:
            if (is_root) give_each();
            if (hears_root) get_one({spec.root, spec.root + 1, rank});
            break;
        case simx_allgather:
        case simx_allgatherv:
            give_one();
            get_each(0);
            break;
        case simx_reduce:
            if (hears_root) give_one();
            if (is_root) get_one({first, end, 0});
            break;
        case simx_allreduce:
        case simx_scan:
        case simx_exscan:
            give_one();
            get_one({first, spec.collective == simx_allreduce ? end : rank + (spec.collective == simx_scan), 0});
            break;
        case simx_reduce_scatter:
        case simx_reduce_scatter_block:
            role.send_shape = shape;
            role.send_counts = rank == 0 ? shares(member, spec) : roles[member.first_local].send_counts;
            get_one({first, end, rank});
            break;
        default:
            give_each();
            get_each(rank);
            for (int peer = 0; spec.in_place && peer < rank; ++peer)
                role.send_counts[peer] = roles[peer].send_counts[rank];
    }
}

} // namespace

std::vector<simx_collective> all_collectives() {
    std::vector<simx_collective> all(SIMX_COLLECTIVE_COUNT);
    for (int index = 0; index < SIMX_COLLECTIVE_COUNT; ++index) all[index] = simx_collective(index);
    return all;
}

bool has_blocks(simx_collective collective) {
    const std::string_view name = simx_collective_name(collective);
    return name != "barrier" && name != "bcast" && !name.ends_with("reduce") && !name.ends_with("scan");
}

bool reduces(simx_collective collective) {
    const std::string_view name = simx_collective_name(collective);
    return name.find("reduce") != name.npos || name.ends_with("scan");
}

bool is_rooted(simx_collective collective) {
    const std::string_view name = simx_collective_name(collective);
    return name == "bcast" || name == "reduce" || name.starts_with("gather") || name.starts_with("scatter");
}

std::vector<Role> plan(Communicator& communicator, const Spec& given) {
    Spec spec = given;
    spec.skewed &= shape_of_blocks(spec.collective) != SIMX_REGULAR;
    std::vector<Role> roles(communicator.size());
    if (is_neighborhood(spec.collective)) {
        plan_neighborhood(roles, spec);
        return roles;
    }
    for (int index = 0; index < communicator.size(); ++index) {
        const Member& member = communicator[index];
        plan_member(roles, member, spec, member.first_remote == communicator[spec.root].first_local);
    }
    return roles;
}

} // namespace unit
