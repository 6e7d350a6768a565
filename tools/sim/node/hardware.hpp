// What a modelled node is made of. Times are in nanoseconds, and rates in bytes per nanosecond, which is GB/s.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "simx/host.h"

namespace simx::sim {

inline constexpr size_t line_size = 64;

// Where a core finds a line, from near to far. `far_cache` is another of its package, and `remote` another package.
enum Source { own_cache, shared_cache, far_cache, local_memory, remote_cache, remote_memory, source_count };

// What cores compete for: each shared cache and the ways into and out of it, the controllers of each NUMA domain, and
// the way out of each package.
enum LinkKind { cache_link, in_link, out_link, memory_link, package_link, link_kind_count };

struct Speeds {
    struct Access {
        double latency, read_rate, write_rate; // of one core
    };

    double instruction;
    double sum_rate;    // beside reading the operands and writing the result
    double stream_rate; // of stores that bypass the caches
    std::array<Access, source_count> from;
    std::array<double, link_kind_count> link_rates; // that of memory is a whole package's
};

struct Hardware {
    // "epyc", "xeon" or an hwloc synthetic topology. Throws std::runtime_error for anything else.
    static Hardware named(const std::string& name);

    int count(int16_t simx_domains::* kind) const { return cores.back().*kind + 1; }
    double rate_of(LinkKind kind) const;
    // Neither processor keeps a line in both levels, so this counts the cores' own caches too.
    size_t shared_capacity() const { return l3_size + l2_size * cores.size() / count(&simx_domains::cache); }

    std::string name;
    Speeds speeds;
    size_t l2_size, l3_size;
    std::vector<simx_domains> cores; // no cache or NUMA domain spans packages
};

} // namespace simx::sim
