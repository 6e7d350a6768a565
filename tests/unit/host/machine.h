// Processes that all live in this one, and what an operating system would give them: pools, each other's private
// memory, and a clock.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "host/ledger.h"
#include "host/pools.h"
#include "simx/core.h"

namespace unit {
class Communicator;
class Machine;
} // namespace unit

struct simx_host {
    unit::Machine* machine;
    int number;
    simx_process* core = nullptr;
    simx_domains domains{-1, -1, -1};

    // What a test may refuse it, at any time.
    bool may_create = true, may_reserve = true, may_attach = true, may_be_attached = true;
    bool may_read = true, may_write = true;
    size_t address_space = SIZE_MAX; // for pools

    std::vector<simx_network*> memberships{};
    int world_rank = -1;

    unit::Ledger ledger{};
    int64_t idle_bytes = 0; // on the ledger before it had any communicator
    unit::Fuse transfers{};
    unit::Gauge requests{}; // its messages that are still to be tested
    unit::Gauge backlog{};  // messages to it that it has not received
    std::atomic<int> messages = 0, tests = 0, reads = 0, writes = 0, refusals = 0;
    std::string said{};

    std::vector<std::shared_ptr<simx_message>> orphans{}; // that have outlived their communicator

    // Who has copied from its private memory since its last step, and the most that there have been.
    std::set<int> readers{};
    size_t most_readers = 0;

    uint64_t counter(simx_counter which) const { return simx_process_counter(core, which); }
    size_t mapped() const;
    size_t reserved() const;
    int pending_calls() const;
};

namespace unit {

using Process = simx_host;

// For `settle`, where no member has calls to start.
inline bool idle(int /*member*/) {
    return false;
}

class Machine {
  public:
    struct Settings {
        size_t pool_limit = 32 << 20;
        bool reproducible = false;
        bool threads = false; // whether a process has several
        bool never_shares = false;
        bool report = false, trace = false;
        std::function<void(Process&)> prepare = {}; // before it has a core
    };

    Machine(int processes, Settings given);
    explicit Machine(int processes) : Machine(processes, {}) {}
    Machine(const Machine&) = delete;
    // Fails unless the core has given back all its memory and mappings.
    ~Machine();

    Process& operator[](int number) { return processes_[number]; }
    int size() const { return int(processes_.size()); }
    uint64_t total(simx_counter counter);
    // Of a count over the processes.
    int64_t sum(const std::function<int64_t(Process&)>& count);
    int64_t most(const std::function<int64_t(Process&)>& count);

    // Has all map each other's pools, which they otherwise do at their first message.
    void meet_all();
    // How many of the host's messages something takes.
    int64_t messages_for(const std::function<void()>& action);

    // Steps `members` in random order, each at a speed of its own, until `done`. Before a member's progress,
    // `act(its index)` may start calls and returns whether it has more to start. Returns false on a deadlock.
    bool settle(const std::vector<Process*>& members, const std::function<bool(int)>& act,
                const std::function<bool()>& done);
    // Advances the pending calls of one process, and returns whether any moved.
    bool step(Process& process);
    // Runs `body` for 0 to `count` - 1, each on a thread.
    void on_threads(int count, const std::function<void(int)>& body);
    [[noreturn]] void report_deadlock();

    // The host has done something that a later step may depend on.
    void note_activity() { active_.store(true, std::memory_order_relaxed); }

    // A timed copy takes a microsecond, and one between private memories this much more.
    uint64_t direct_nanoseconds = 0;
    // In lock-step every process has a step in every round, and a message arrives in the round after its own.
    bool lock_step = false;
    int round = 0;
    // How often each pending call is polled in vain before that counts as a deadlock.
    static constexpr int until_knocking = 2 * 1024, until_probing = 4 * 4096;
    int patience = 6;
    // Whether the clock leaps now and then, so that readers fetch while their writers are at work.
    bool stutters = false;
    // Whether a process may take a step while another copies from it, so that the two share an offer.
    bool overlaps_copies = false;
    bool watches; // messages, for simx_host_watch; mostly true
    Pools pools;
    std::set<Communicator*> communicators;

  private:
    Settings settings_;
    const bool crowded_; // at random, since a rank with a processor of its own waits differently
    std::deque<Process> processes_;
    std::atomic<bool> active_ = false;
    bool threaded_ = false;

    friend bool ::simx_host_read_peer(simx_host*, int, void*, uintptr_t, size_t);
};

} // namespace unit
