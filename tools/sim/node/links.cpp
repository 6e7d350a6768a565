#include "sim/node/links.hpp"

#include <algorithm>

namespace simx::sim {

int link_of(LinkKind kind, simx_domains core) {
    return kind == memory_link ? core.numa : kind == package_link ? core.package : core.cache;
}

Links::Links(const Hardware& hardware) {
    for (int kind = 0; kind < link_kind_count; ++kind)
        links_[kind].assign(link_of(LinkKind(kind), hardware.cores.back()) + 1, {hardware.rate_of(LinkKind(kind))});
}

double Links::carry(LinkKind kind, int number, Queue queue, size_t bytes, double now) {
    Link& link = links_[kind][number];
    link.bytes += double(bytes);
    return link.free_at[queue] = std::max(link.free_at[queue], now) + double(bytes) / link.rate;
}

void Links::reset() {
    for (std::vector<Link>& kind : links_)
        for (Link& link : kind) link = {link.rate};
}

} // namespace simx::sim
