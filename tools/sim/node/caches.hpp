// The coherent caches of one node: what an access costs its core, and what it moves over the links.
#pragma once

#include "sim/node/directory.hpp"
#include "sim/node/links.hpp"

namespace simx::sim {

class Caches {
  public:
    enum Kind { read, write, stream };
    static constexpr size_t short_access = 1024; // all of whose lines can be in flight at once

    struct Access {
        Kind kind;
        int core;
        uintptr_t address;
        size_t size;
        double time;
    };

    struct Cost {
        double latency = 0;    // of the farthest line
        double work = 0;       // the core's time for the bytes
        double not_before = 0; // links may be busy, and lines on their way
        Stamp written;         // the latest write among the lines that the core did not have
    };

    Caches(const Hardware& hardware, Links& links);
    Caches(const Caches&) = delete;

    Cost serve(Directory& directory, const Access& access);
    // Tells later readers when a write is complete.
    static void stamp(Directory& directory, const Access& access, const Stamp& stamp);

    // Forgets which lines a core has read. It is disturbed when it loses one that it reads from now on.
    void begin_poll(int core) { ++polls_[core]; }
    // The cores that accesses have disturbed. The caller clears it.
    std::vector<int>& disturbed() { return disturbed_; }

  private:
    simx_domains domains(int core) const { return hardware_.cores[core]; }
    Cache& shared_cache_of(int core) { return shared_[domains(core).cache]; }
    Source distance(int core, const Cache& cache) const;

    void serve(Run& run);
    Source bring(Run& run);
    Source invalidate_others(Run& run);
    void evict_from(Cache& cache);
    void drop(Run& run, Run::Copy& copy);
    void write_to_memory(const Run& run, int core);
    void carry(const Run& run, LinkKind kind, int core);

    const Hardware& hardware_;
    Links& links_;
    std::vector<Cache> own_, shared_;
    std::vector<uint64_t> polls_; // by core
    std::vector<int> disturbed_;
    Access access_{}; // being served
    Cost cost_;
};

} // namespace simx::sim
