// Which algorithm served which calls, why, and at what cost.
#pragma once

#include <map>
#include <string>

#include "diagnostics/others.h"
#include "selection/rules.h"

namespace simx {

class Report {
  public:
    struct Totals {
        uint64_t calls = 0, least = UINT64_MAX, most = 0; // the last two are sizes of calls
        uint64_t bytes = 0, nanoseconds = 0, waiting = 0, processes = 0;
    };

    explicit Report(const bool& threads) : lock_(threads) {}

    // One process's report.
    void record(simx_collective collective, std::string_view algorithm, std::string_view reason, const Totals& call);
    void note(const Relation& relation, const Share& share);
    std::string describe(Process& process);
    // What it is going to use, in one line.
    std::string outlook(RuledProcess& process, const simx_forced* forced);

    // The job's. A row's calls are those of the process that made most, and its time is the mean over processes.
    void add(std::string_view description);
    std::string table() const;
    std::string json() const;

  private:
    struct Key {
        simx_collective collective;
        int size_range;
        std::string algorithm, reason;
        auto operator<=>(const Key&) const = default;
    };
    // Counts of processes.
    struct Census {
        uint64_t all = 0, sharing_off = 0, known_devices = 0, unknown_devices = 0, with_event[Pool::events] = {};
    };

    std::string shared_memory_state() const;
    std::string direct_copy_state() const;
    std::string device_state() const;

    OptionalLock lock_;
    std::map<Key, Totals> rows_;
    Others others_;
    Census census_;
};

} // namespace simx
