#include "sim/node/caches.hpp"

#include <algorithm>

namespace simx::sim {
namespace {

void for_each_run(Directory& directory, const Caches::Access& access, auto visit) {
    const uintptr_t end = (access.address + access.size + line_size - 1) / line_size * line_size;
    for (uintptr_t at = access.address / line_size * line_size; at < end;) {
        Run& run = directory.first_run(at, end);
        at = run.end;
        visit(run);
    }
}

} // namespace

Caches::Caches(const Hardware& hardware, Links& links)
    : hardware_(hardware), links_(links), polls_(hardware.cores.size(), 1) {
    for (int core = 0; core < std::ssize(hardware.cores); ++core) {
        own_.push_back({core, hardware.l2_size});
        if (domains(core).cache == std::ssize(shared_)) shared_.push_back({core, hardware.shared_capacity()});
    }
}

Caches::Cost Caches::serve(Directory& directory, const Access& access) {
    access_ = access;
    cost_ = {};
    Run* written = nullptr;
    for_each_run(directory, access, [&](Run& run) {
        serve(run);
        if (written)
            directory.join(*written, run);
        else if (access.kind != read)
            written = &run;
    });
    evict_from(own_[access.core]);
    evict_from(shared_cache_of(access.core));
    return cost_;
}

void Caches::stamp(Directory& directory, const Access& access, const Stamp& stamp) {
    for_each_run(directory, access, [&](Run& run) { run.written = stamp; });
}

void Caches::serve(Run& run) {
    Cache &own = own_[access_.core], &shared = shared_cache_of(access_.core);
    const auto size = double(run.size());
    // A first touch belongs to the set-up, so it finds the lines at hand.
    if (run.home < 0) {
        run.home = access_.core;
        run.keep_in(own);
    }
    if (access_.kind == stream) {
        while (!run.copies.empty()) drop(run, run.copies.back());
        run.owner = nullptr;
        write_to_memory(run, access_.core);
        cost_.latency = hardware_.speeds.from[local_memory].latency;
        cost_.work += size / hardware_.speeds.stream_rate;
        return;
    }

    Source source = bring(run);
    if (access_.kind == write) {
        source = std::max(source, invalidate_others(run));
        run.owner = &shared;
    }
    const Speeds::Access speed = hardware_.speeds.from[source];
    const double work = size / (access_.kind == read ? speed.read_rate : speed.write_rate);
    cost_.work += work;
    cost_.latency = std::max(cost_.latency, speed.latency);
    if (source != own_cache && run.written.time > cost_.written.time) cost_.written = run.written;

    const double arrival = std::max(std::max(access_.time, run.written.time) + speed.latency + work, cost_.not_before);
    Run::Copy& in_shared = run.keep_in(shared);
    if (source > shared_cache) in_shared.arrival = arrival;
    Run::Copy& in_own = run.keep_in(own);
    if (source > own_cache) in_own.arrival = arrival;
    if (access_.kind == read && access_.size <= line_size) in_own.poll = polls_[access_.core];
}

Source Caches::distance(int core, const Cache& cache) const {
    const simx_domains here = domains(core), there = domains(cache.core);
    return here.cache == there.cache ? shared_cache : here.package == there.package ? far_cache : remote_cache;
}

// Moves the lines to the core from the nearest place that has them, which it returns.
Source Caches::bring(Run& run) {
    const int core = access_.core;
    if (const Run::Copy* const copy = run.copy_in(own_[core])) {
        cost_.not_before = std::max(cost_.not_before, copy->arrival);
        return own_cache;
    }
    carry(run, cache_link, core);
    if (const Run::Copy* const copy = run.copy_in(shared_cache_of(core))) {
        cost_.not_before = std::max(cost_.not_before, copy->arrival);
        return shared_cache;
    }

    // Only the cache that wrote them answers for them, and memory once that has let them go.
    const int supplier = run.owner ? run.owner->core : run.home;
    const bool remote = domains(supplier).package != domains(core).package;
    carry(run, run.owner ? out_link : memory_link, supplier);
    if (remote) carry(run, package_link, supplier);
    carry(run, in_link, core);
    return run.owner ? distance(core, *run.owner) : remote ? remote_memory : local_memory;
}

// Returns how far the farthest of them was.
Source Caches::invalidate_others(Run& run) {
    Source farthest = own_cache;
    for (size_t i = run.copies.size(); i-- > 0;) {
        const Cache* const cache = run.copies[i].cache;
        if (cache == &own_[access_.core] || cache == &shared_cache_of(access_.core)) continue;
        farthest = std::max(farthest, distance(access_.core, *cache));
        drop(run, run.copies[i]);
    }
    return farthest;
}

void Caches::evict_from(Cache& cache) {
    while (cache.used > cache.capacity) {
        Run& run = *cache.by_age.front();
        for (size_t i = run.copies.size(); i-- > 0;) {
            const Cache& holder = *run.copies[i].cache;
            if (&holder == &cache || &shared_cache_of(holder.core) == &cache) drop(run, run.copies[i]);
        }
        if (run.owner != &cache) continue;
        write_to_memory(run, cache.core);
        run.owner = nullptr;
    }
}

void Caches::drop(Run& run, Run::Copy& copy) {
    if (copy.poll == polls_[copy.cache->core]) disturbed_.push_back(copy.cache->core);
    run.drop(copy);
}

void Caches::write_to_memory(const Run& run, int core) {
    carry(run, out_link, core);
    if (domains(core).package != domains(run.home).package) carry(run, package_link, core);
    carry(run, memory_link, run.home);
}

void Caches::carry(const Run& run, LinkKind kind, int core) {
    // A short access does not wait for a piece that it evicts.
    const bool is_piece = access_.size > short_access, waits = is_piece || run.size() <= short_access + line_size;
    const double through = links_.carry(kind, link_of(kind, domains(core)),
                                        is_piece || !waits ? Links::pieces : Links::lines, run.size(), access_.time);
    if (waits) cost_.not_before = std::max(cost_.not_before, through);
}

} // namespace simx::sim
