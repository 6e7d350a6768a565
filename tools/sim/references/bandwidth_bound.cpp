#include "sim/references/bandwidth_bound.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "sim/node/links.hpp"

namespace simx::sim {
namespace {

constexpr double shortest_result = 256 * 1024;

struct Traffic {
    double in = 0, out = 0;
};

// What must enter and leave the busiest of some groups of ranks, given their sizes.
Traffic least_traffic(simx_collective collective, double bytes, const std::vector<int>& groups) {
    if (groups.size() < 2) return {};
    const double ranks = std::reduce(groups.begin(), groups.end()), others = 1 - 1 / double(groups.size());
    switch (collective) {
        // Each element must cross 2 (k - 1) times between k groups.
        case simx_allreduce: return {2 * bytes * others, 2 * bytes * others};
        case simx_bcast: return {bytes, bytes};
        case simx_allgather: return {bytes * (ranks - std::ranges::min(groups)), bytes * ranks * others};
        default: {
            double most = 0;
            for (const int size : groups) most = std::max(most, bytes * size * (ranks - size));
            return {most, most};
        }
    }
}

// How many ranks each link of a kind serves, if it serves any.
std::map<int, int> ranks_by_link(const NodeModel& model, LinkKind kind) {
    std::map<int, int> ranks;
    for (const Seat& seat : model.seats) ++ranks[link_of(kind, model.hardware.cores[seat.core])];
    return ranks;
}

std::vector<int> sizes_of(const std::map<int, int>& groups) {
    std::vector<int> sizes(groups.size());
    std::ranges::transform(groups, sizes.begin(), [](const auto& group) { return group.second; });
    return sizes;
}

double time_between_groups(const NodeModel& model, int ranks, double network_rate, simx_collective collective,
                           double bytes) {
    const int per_node = int(model.seats.size());
    std::vector<int> nodes(ranks / per_node, per_node);
    if (ranks % per_node > 0) nodes.push_back(ranks % per_node);

    const Hardware& hardware = model.hardware;
    const Traffic network = least_traffic(collective, bytes, nodes),
                  packages = least_traffic(collective, bytes, sizes_of(ranks_by_link(model, package_link))),
                  caches = least_traffic(collective, bytes, sizes_of(ranks_by_link(model, cache_link)));
    return std::max({std::max(network.in, network.out) / network_rate, packages.out / hardware.rate_of(package_link),
                     caches.in / hardware.rate_of(in_link), caches.out / hardware.rate_of(out_link)});
}

// Whatever of the input does not fit a rank's share of the cache must come from memory, and that of the result must go
// there. The cores of a node may share out the reading, adding and writing in any way.
double time_for_buffers(const NodeModel& model, double input, double result, bool adds) {
    const Hardware& hardware = model.hardware;
    const auto& from = hardware.speeds.from;
    const std::map<int, int> sharers = ranks_by_link(model, cache_link);
    std::map<std::pair<LinkKind, int>, double> link_bytes;
    double core_time = 0;
    for (const Seat& seat : model.seats) {
        const simx_domains core = hardware.cores[seat.core];
        const double own = double(hardware.l2_size),
                     share = double(hardware.shared_capacity()) / sharers.at(core.cache);
        const auto spilled = [&](double bytes) { return std::max(bytes - share, 0.0); };
        const auto time = [&](double bytes, double own_rate, double shared_rate, double memory_rate) {
            const double cached = bytes - spilled(bytes), nearest = std::min(cached, own);
            return nearest / own_rate + (cached - nearest) / shared_rate + spilled(bytes) / memory_rate;
        };
        link_bytes[{in_link, core.cache}] += spilled(input);
        link_bytes[{out_link, core.cache}] += spilled(result);
        link_bytes[{memory_link, core.numa}] += spilled(input) + spilled(result);

        core_time += time(input, from[own_cache].read_rate, from[shared_cache].read_rate, from[local_memory].read_rate);
        core_time += std::max(result - input, 0.0) / from[own_cache].read_rate;
        core_time += time(result, from[own_cache].write_rate, from[shared_cache].write_rate,
                          std::max(from[local_memory].write_rate, hardware.speeds.stream_rate));
        if (adds) core_time += input / hardware.speeds.sum_rate;
    }

    double longest = core_time / double(model.seats.size());
    for (const auto& [link, bytes] : link_bytes) longest = std::max(longest, bytes / hardware.rate_of(link.first));
    return longest;
}

} // namespace

double bandwidth_bound(const NodeModel& model, int ranks, double network_rate, simx_collective collective,
                       size_t size) {
    const auto bytes = double(size);
    double input = bytes, result = bytes;
    switch (collective) {
        case simx_allreduce: break;
        case simx_bcast: input = 0; break;
        case simx_allgather: result *= ranks; break;
        case simx_alltoall: input = result *= ranks; break;
        default: return 0;
    }
    if (ranks < 2 || result < shortest_result) return 0;
    // The root of a bcast writes nothing.
    if (collective == simx_bcast) result *= 1 - 1 / double(std::max<size_t>(model.seats.size(), 2));
    return 1e-9 * std::max(time_between_groups(model, ranks, network_rate, collective, bytes),
                           time_for_buffers(model, input, result, collective == simx_allreduce));
}

} // namespace simx::sim
