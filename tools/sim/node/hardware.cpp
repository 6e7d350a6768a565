#include "sim/node/hardware.hpp"

#include <hwloc.h>

#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>

#include "bench/text.hpp"

namespace simx::sim {
namespace {

constexpr size_t KiB = 1024, MiB = 1024 * KiB;
constexpr size_t most_cores = 1024; // a pool has channels for few more
constexpr size_t most_threads_per_core = 8;

struct Product {
    const char* topology;
    size_t l2_size, l3_size;
    Speeds speeds;
};

// docs/simulation.md gives the source of each figure.
// clang-format off
constexpr Product epyc{"package:2 numa:4 l3:2 core:8", 512 * KiB, 32 * MiB, {
    .instruction = 0.11, .sum_rate = 200, .stream_rate = 22,
    //          latency  read  write
    .from = {{{       0,  120,   120},   // own_cache
              {      25,   50,    60},   // shared_cache
              {     120,    6,     5},   // far_cache
              {     100,   20,    18},   // local_memory
              {     197,    4,     3},   // remote_cache
              {     210,   10,     9}}}, // remote_memory
    //          cache  in    out   memory package
    .link_rates = {400, 51.2, 25.6, 176, 70}}};

constexpr Product xeon{"package:2 l3:1 numa:4 core:14", 2 * MiB, 105 * MiB, {
    .instruction = 0.11, .sum_rate = 200, .stream_rate = 18,
    .from = {{{       0,  120,   120},
              {      60,   20,    18},
              {      60,   20,    18},
              {     110,   12,    12},
              {     135,    9,     8},
              {     190,    7,     7}}},
    .link_rates = {600, 400, 400, 250, 120}}};
// clang-format on

using Topology = std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)>;

std::runtime_error too_large(const std::string& description) {
    return std::runtime_error("'" + description + "' has more than " + std::to_string(most_cores) + " cores");
}

Topology load(const std::string& description) {
    hwloc_topology_t handle = nullptr;
    if (hwloc_topology_init(&handle) != 0) throw std::bad_alloc();
    Topology topology(handle, hwloc_topology_destroy);
    // hwloc wants the hardware threads named, of which the model uses one a core.
    if (description.empty() || (hwloc_topology_set_synthetic(handle, (description + " pu:1").c_str()) != 0 &&
                                hwloc_topology_set_synthetic(handle, description.c_str()) != 0))
        throw std::runtime_error(
            "'" + description +
            "' is not epyc, xeon or an hwloc synthetic topology such as \"package:2 l3:12 core:8\"");
    // Loading would take long for a huge one.
    double threads = 1;
    for (const std::string& level : bench::split(description, ' '))
        threads *= std::max(std::strtod(level.c_str() + (level.find(':') + 1), nullptr), 1.0);
    if (threads > most_threads_per_core * most_cores) throw too_large(description);
    if (hwloc_topology_load(handle) != 0) throw std::runtime_error("hwloc cannot load '" + description + "'");
    return topology;
}

// The first object of a type that holds the core, if any does.
hwloc_obj_t around(const Topology& topology, hwloc_obj_t core, hwloc_obj_type_t type) {
    return hwloc_get_next_obj_covering_cpuset_by_type(topology.get(), core->cpuset, type, nullptr);
}

std::vector<simx_domains> cores_of(const Topology& topology) {
    std::map<hwloc_obj_type_t, std::map<std::pair<hwloc_obj_t, hwloc_obj_t>, int16_t>> numbers;
    std::vector<simx_domains> cores;
    const int depth = hwloc_get_type_or_below_depth(topology.get(), HWLOC_OBJ_CORE);
    for (hwloc_obj_t core = nullptr; (core = hwloc_get_next_obj_by_depth(topology.get(), depth, core));) {
        // What the topology leaves out, or spreads over several packages, each package has one of.
        const auto number = [&](hwloc_obj_type_t type) {
            const std::pair key(around(topology, core, HWLOC_OBJ_PACKAGE), around(topology, core, type));
            return numbers[type].emplace(key, numbers[type].size()).first->second;
        };
        cores.push_back({number(HWLOC_OBJ_PACKAGE), number(HWLOC_OBJ_NUMANODE), number(HWLOC_OBJ_L3CACHE)});
    }
    return cores;
}

// hwloc invents a size for a cache that is given none.
size_t given_size(const Topology& topology, const std::string& description, hwloc_obj_type_t cache, size_t otherwise) {
    for (const std::string& level : bench::split(description, ' ')) {
        hwloc_obj_type_t type{};
        if (hwloc_type_sscanf(level.c_str(), &type, nullptr, 0) == 0 && type == cache &&
            level.find("size=") != std::string::npos)
            return hwloc_get_obj_by_type(topology.get(), cache, 0)->attr->cache.size;
    }
    return otherwise;
}

} // namespace

Hardware Hardware::named(const std::string& name) {
    const Product& product = name == "xeon" ? xeon : epyc;
    const std::string description = name == "xeon" || name == "epyc" ? product.topology : name;
    const Topology topology = load(description);
    const std::vector<simx_domains> cores = cores_of(topology);
    if (cores.size() > most_cores) throw too_large(description);
    return {name, product.speeds, given_size(topology, description, HWLOC_OBJ_L2CACHE, product.l2_size),
            given_size(topology, description, HWLOC_OBJ_L3CACHE, product.l3_size), cores};
}

double Hardware::rate_of(LinkKind kind) const {
    const double rate = speeds.link_rates[kind];
    return kind == memory_link ? rate * count(&simx_domains::package) / count(&simx_domains::numa) : rate;
}

} // namespace simx::sim
