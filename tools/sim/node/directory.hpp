// Which caches hold which lines. Lines with one history are kept as one run, so a long copy costs few steps.
#pragma once

#include <list>
#include <map>

#include "sim/node/counts.hpp"

namespace simx::sim {

struct Run;

// Fully associative; the least recently used run leaves first.
struct Cache {
    int core; // its own, or the first of those that share it
    size_t capacity, used = 0;
    std::list<Run*> by_age = {};
};

struct Run {
    struct Copy {
        Cache* cache;
        std::list<Run*>::iterator age;
        double arrival = 0;
        uint64_t poll = 0; // in which its core last looked at it
    };

    size_t size() const { return end - start; }
    Copy* copy_in(const Cache& cache);
    // Makes it the youngest of that cache, which may then be over its capacity.
    Copy& keep_in(Cache& cache);
    void drop(Copy& copy);

    uintptr_t start, end;
    int home = -1;          // the core that touched it first, in whose NUMA domain it lies
    Cache* owner = nullptr; // the shared cache that has yet to write it back
    Stamp written = {};
    std::vector<Copy> copies = {};
};

// The runs of one pool, or of one process's private memory.
class Directory {
  public:
    // The run that begins at `start`, cut so that it does not pass `end`.
    Run& first_run(uintptr_t start, uintptr_t end);
    // Joins a run to the one before it, which must have the same copies.
    void join(Run& before, Run& run);

  private:
    Run& split(Run& run, uintptr_t at);

    std::map<uintptr_t, Run> runs_; // by start
};

} // namespace simx::sim
