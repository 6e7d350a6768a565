// Calls that all ranks of a communicator make in one order, and so number alike. A call's sequence and number name it
// in every message, so calls may overlap and a stray message meets no later call.
#pragma once

#include <atomic>
#include <cstdint>

#include "support/list.h"

namespace simx {

class Job;

struct Sequence {
    // Open MPI's bindings let some ranks skip certain calls, which therefore cannot count. Such a call goes `aside`,
    // and is numbered after the last one that did. The traffic within an intercommunicator's group shares its tags with
    // the host's hidden communicator for that group, and so has sequences of its own.
    enum Name : uint32_t {
        blocking,
        nonblocking,
        blocking_between_groups,
        nonblocking_between_groups,
        blocking_aside,
        nonblocking_aside,
        for_host,
        first_request = 8 // each persistent request is a sequence
    };

    explicit Sequence(uint32_t own_name) : name(own_name) {}

    static bool is_aside(uint32_t name) { return name == blocking_aside || name == nonblocking_aside; }
    bool is_aside() const { return is_aside(name); }
    // Relaxed, as it only tells that a fragment is of no use. Not known for calls that wait aside.
    bool is_over(uint32_t number) const {
        return name != nonblocking_aside && int32_t(number - oldest.load(std::memory_order_relaxed)) < 0;
    }

    const uint32_t name;
    uint32_t next = 0;
    std::atomic<uint32_t> oldest = 0;      // all calls before it have ended here
    std::atomic<uint32_t> after_stray = 0; // the number after that of the last stray among the host's messages
    // After a failure the ranks are out of step, so later calls fail too.
    std::atomic<int> failure = 0;
    std::atomic<bool> has_pending = false;
    List<Job, Sequence> pending; // in order, under the scheduler's lock
};

} // namespace simx
