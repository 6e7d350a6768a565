// Communicators, and the messages between their ranks.
#pragma once

#include <array>
#include <list>
#include <map>
#include <mutex>

#include "host/machine.h"
#include "support/harness.h"

// One member of a communicator. Those of an intercommunicator's second group follow those of its first.
struct simx_network {
    unit::Communicator* communicator;
    unit::Process* process;
    int member, node;
    simx_group group;
    int first_local, first_remote; // as members; the same unless this is an intercommunicator
    simx_communicator* core = nullptr;
    std::atomic<int> pending_calls = 0;
    std::list<simx_message*> requests = {}; // that are still to be tested
    std::atomic<bool> watches = false;      // any of them; so that other steps take no lock, which could hide a race

    int peers() const { return group.remote_size ? group.remote_size : group.size; }
    int member_of(int peer) const { return peer < group.size ? first_local + peer : first_remote + peer - group.size; }
};

namespace unit {

using Member = simx_network;

// What a failing send or receive returns.
inline constexpr int transfer_error = 17;

class Communicator {
  public:
    struct Options {
        std::vector<int> nodes;          // of each member
        std::vector<int> processes = {}; // of each member, unless they are the machine's first
        int second_group = 0;            // its size, for an intercommunicator
        bool shared_memory = true;
        bool overtaking = false; // whether messages with one tag may swap places
        int eager_percent = 50;  // of the standard sends, which then finish at once
        int tags = 1 << 20;
        bool unique_id = false;  // instead of the lowest that is free
        simx_forced forced = {}; // for every collective
    };

    Communicator(Machine& machine, Options options);
    Communicator(const Communicator&) = delete;
    // Fails if a message was never received, unless `broken` or `has_strays`.
    ~Communicator();

    Member& operator[](int member) { return members_[member]; }
    Process& process_of(int member) const;
    int size() const { return int(members_.size()); }
    // Machine::settle for its members. It fails on a deadlock unless `broken`.
    void settle(const std::function<bool(int)>& act, const std::function<bool()>& done);
    std::string awaited();
    // Makes it the world, for simx_locate.
    void locate();

    int post(Member& from, simx_message& message, unsigned flags, simx_message** handle);
    int test(simx_message& message, size_t& received);
    void watch(simx_message& message, void* sleeper);
    // Moves the member's watched messages along, and tells of those that have ended.
    void wake_watchers(Member& member);
    void cancel(simx_message& message);
    bool probe(const Member& member, int tag, int& peer, size_t& size);
    void abandon(simx_message& message);

    Machine& machine;
    const Options options;
    bool broken = false;     // set by a test that puts the ranks out of step
    bool has_strays = false; // ... or has them send what nobody asks for

    struct Sent {
        int from, to;
        std::string bytes;
    };
    bool recording = false;
    std::vector<Sent> record;

  private:
    using Route = std::array<int, 3>; // from, to, tag

    uint32_t choose_id() const;
    bool deliver(simx_message& receive);
    void withdraw(simx_message& message);
    static void release(simx_message& message);

    std::deque<Member> members_;
    std::vector<simx_forced> forced_;
    std::mutex mutex_;
    Dice dice_;
    // Those not yet matched, oldest first.
    std::multimap<Route, simx_message*> sends_, receives_;

    friend struct ::simx_message;
};

} // namespace unit
