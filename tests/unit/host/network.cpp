#include "host/network.h"

#include <cstdio>
#include <cstring>
#include <utility>

#include "host/datatype.h"

using namespace unit;

struct simx_message {
    Member* owner; // null once its communicator is gone
    bool is_send;
    Communicator::Route route;
    void* base;
    size_t size;
    simx_type type; // without a handle for bytes

    std::string copy = {}; // of an eager send, which belongs to the network
    bool eager = false, must_fit = false;
    size_t received = 0;
    void* sleeper = nullptr;
    std::list<simx_message*>::iterator request = {};
    int outcome = SIMX_PENDING, delay = 0, round = 0;

    std::string pack() {
        std::string bytes(size, 0);
        if (type.handle)
            simx_host_pack(&type, base, 0, size, bytes.data());
        else if (size > 0)
            std::memcpy(bytes.data(), reach(base), size);
        return bytes;
    }
    void unpack(const std::string& bytes) {
        received = std::min(size, bytes.size());
        if (type.handle)
            simx_host_unpack(&type, base, 0, received, bytes.data());
        else if (size > 0)
            bytes.copy(static_cast<char*>(reach(base)), size);
        outcome = bytes.size() > size ? SIMX_ERROR_TRUNCATED : SIMX_SUCCESS;
    }
};

namespace unit {

Communicator::Communicator(Machine& own_machine, Options own_options)
    : machine(own_machine),
      options(std::move(own_options)),
      forced_(SIMX_COLLECTIVE_COUNT, options.forced),
      dice_(dice.bits()) {
    const int count = int(options.nodes.size()), split = count - options.second_group;
    const uint32_t id = choose_id();
    for (int index = 0; index < count; ++index) {
        const int first = index < split ? 0 : split, size = index < split ? split : count - split;
        const simx_group group{index - first, size, count - size, options.tags, id};
        Process& process = process_of(index);
        Member& member =
            members_.emplace_back(this, &process, index, options.nodes[index], group, first, (first + size) % count);
        process.memberships.push_back(&member);
        const Charge charge(&process.ledger);
        member.core = simx_communicator_create(process.core, &member, &group, forced_.data());
    }
    machine.communicators.insert(this);
}

Communicator::~Communicator() {
    for (Member& member : members_) {
        const Charge charge(&member.process->ledger);
        simx_communicator_destroy(member.core);
    }
    machine.communicators.erase(this);
    for (const auto& [route, send] : sends_) {
        REQUIRE(broken || has_strays, "rank ", route[1], " never received a message from ", route[0], " with tag ",
                route[2]);
        members_[route[1]].process->backlog.add(-1);
        if (send->eager) delete send;
    }
    for (Member& member : members_) {
        std::erase(member.process->memberships, &member);
        for (simx_message* message : member.requests) {
            REQUIRE(broken || has_strays, "rank ", member.member, " has left a message untested");
            message->owner = nullptr;
            member.process->requests.add(-1);
            member.process->orphans.emplace_back(message);
        }
    }
}

Process& Communicator::process_of(int member) const {
    return machine[options.processes.empty() ? member : options.processes[member]];
}

uint32_t Communicator::choose_id() const {
    static uint32_t last_unique = SIMX_UNIQUE_ID;
    if (options.unique_id) return ++last_unique;
    std::set<uint32_t> used;
    for (int index = 0; index < int(options.nodes.size()); ++index)
        for (const Member* other : process_of(index).memberships) used.insert(other->group.id);
    uint32_t id = 0;
    while (used.contains(id)) ++id;
    return id;
}

void Communicator::locate() {
    machine.on_threads(size(), [&](int index) {
        const Member& member = members_[index];
        member.process->world_rank = index;
        const Charge charge(&member.process->ledger);
        REQUIRE_THAT(simx_locate(member.core), ==, SIMX_SUCCESS);
    });
}

void Communicator::settle(const std::function<bool(int)>& act, const std::function<bool()>& done) {
    std::vector<Process*> processes;
    processes.reserve(members_.size());
    for (const Member& member : members_) processes.push_back(member.process);
    if (!machine.settle(processes, act, done) && !broken) machine.report_deadlock();
}

std::string Communicator::awaited() {
    const std::lock_guard held(mutex_);
    std::vector<std::string> waits(members_.size());
    for (const auto& [route, receive] : receives_) waits[route[1]] += text(" from ", route[0], " (tag ", route[2], ")");
    for (const auto& [route, send] : sends_)
        if (!send->eager) waits[route[0]] += text(" to ", route[1], " (tag ", route[2], ")");
    std::string report;
    for (const Member& member : members_)
        if (const std::string& wait = waits[member.member]; member.pending_calls > 0)
            report += text("\n  rank ", member.member, " awaits ", wait.empty() ? "a channel" : "messages" + wait);
    return report;
}

int Communicator::post(Member& from, simx_message& message, unsigned flags, simx_message** handle) {
    *handle = nullptr;
    const auto [source, destination, tag] = message.route;
    REQUIRE(tag >= 0 && tag < options.tags, "the tag is ", tag);
    if (from.process->transfers.fails()) return transfer_error;

    const std::lock_guard held(mutex_);
    machine.note_activity();
    auto* const posted = new simx_message(message);
    (message.is_send ? sends_ : receives_).emplace(message.route, posted);
    posted->round = machine.round;
    posted->delay = machine.lock_step ? 0 : dice_.pick({0, 0, 0, 1, 3});
    if (message.is_send) {
        if (recording) record.push_back({source, destination, message.pack()});
        from.process->messages.fetch_add(1, std::memory_order_relaxed);
        members_[destination].process->backlog.add(1);
        posted->must_fit = flags & SIMX_FITS;
        posted->eager = !(flags & SIMX_SYNCHRONOUS) && dice_.below(100) < options.eager_percent;
    }
    if (posted->eager) {
        posted->copy = posted->pack();
    } else {
        from.process->requests.add(1);
        posted->request = from.requests.insert(from.requests.end(), posted);
        *handle = posted;
    }
    return SIMX_SUCCESS;
}

// Bytes move as late as they can, so a buffer that is reused too soon shows.
bool Communicator::deliver(simx_message& receive) {
    auto [send, sends_end] = sends_.equal_range(receive.route);
    if (send == sends_end) return false;
    machine.note_activity();
    const auto posted = receives_.lower_bound(receive.route);
    if (options.overtaking) std::advance(send, dice_.below(int(std::distance(send, sends_end))));
    simx_message& sent = *send->second;
    if (posted->second != &receive || sent.delay-- > 0 || (machine.lock_step && sent.round == machine.round))
        return false;

    REQUIRE(!sent.must_fit || sent.size <= receive.size, "a message that was to fit does not");
    receive.unpack(sent.eager ? sent.copy : sent.pack());
    receive.owner->process->backlog.add(-1);
    sent.outcome = SIMX_SUCCESS;
    if (sent.eager) delete &sent;
    sends_.erase(send);
    receives_.erase(posted);
    return true;
}

int Communicator::test(simx_message& message, size_t& received) {
    Process& process = *message.owner->process;
    process.tests.fetch_add(1, std::memory_order_relaxed);
    const std::lock_guard held(mutex_);
    if (message.outcome == SIMX_PENDING && (message.is_send || !deliver(message))) return SIMX_PENDING;
    machine.note_activity();
    const int outcome = process.transfers.fails() ? transfer_error : message.outcome;
    received = message.received;
    release(message);
    return outcome;
}

void Communicator::watch(simx_message& message, void* sleeper) {
    const std::lock_guard held(mutex_);
    if (message.outcome != SIMX_PENDING) return;
    message.sleeper = sleeper;
    message.owner->watches.store(true, std::memory_order_relaxed);
}

void Communicator::wake_watchers(Member& member) {
    const Charge nobody(nullptr);
    const std::lock_guard held(mutex_);
    bool watches = false;
    for (simx_message* message : member.requests) {
        if (!message->sleeper) continue;
        if (message->outcome != SIMX_PENDING || (!message->is_send && deliver(*message)))
            simx_wake(std::exchange(message->sleeper, nullptr));
        else
            watches = true;
    }
    member.watches.store(watches, std::memory_order_relaxed);
}

void Communicator::cancel(simx_message& message) {
    const std::lock_guard held(mutex_);
    REQUIRE(!message.is_send);
    if (message.outcome != SIMX_PENDING || deliver(message)) return;
    withdraw(message);
    message.outcome = SIMX_CANCELLED;
}

bool Communicator::probe(const Member& member, int tag, int& peer, size_t& size) {
    const std::lock_guard held(mutex_);
    for (peer = 0; peer < this->size(); ++peer) {
        const Route route{member.member_of(peer), member.member, tag};
        if (!sends_.contains(route) || sends_.count(route) <= receives_.count(route)) continue;
        size = std::next(sends_.lower_bound(route), ptrdiff_t(receives_.count(route)))->second->size;
        return true;
    }
    return false;
}

void Communicator::abandon(simx_message& message) {
    REQUIRE(broken, "a message is given up although nothing failed");
    const std::lock_guard held(mutex_);
    if (message.outcome == SIMX_PENDING) withdraw(message);
    release(message);
}

void Communicator::withdraw(simx_message& message) {
    auto& unmatched = message.is_send ? sends_ : receives_;
    auto entry = unmatched.lower_bound(message.route);
    while (entry->second != &message) ++entry;
    unmatched.erase(entry);
    if (message.is_send) members_[message.route[1]].process->backlog.add(-1);
}

void Communicator::release(simx_message& message) {
    message.owner->process->requests.add(-1);
    message.owner->requests.erase(message.request);
    delete &message;
}

} // namespace unit

namespace {

int post(Member& own, bool is_send, int peer, int tag, const void* base, size_t count, const simx_type* type,
         unsigned flags, simx_message** handle) {
    const Charge nobody(nullptr);
    REQUIRE(peer >= 0 && peer < own.communicator->size(), "the peer is ", peer);
    const int other = own.member_of(peer);
    simx_message message{&own,
                         is_send,
                         {is_send ? own.member : other, is_send ? other : own.member, tag},
                         const_cast<void*>(base),
                         type ? count * type->size : count,
                         type ? *type : simx_type{}};
    return own.communicator->post(own, message, flags, handle);
}

} // namespace

int simx_host_send(simx_network* network, int peer, int tag, const void* base, size_t count, const simx_type* type,
                   unsigned flags, simx_message** message) {
    return post(*network, true, peer, tag, base, count, type, flags, message);
}

int simx_host_receive(simx_network* network, int peer, int tag, void* base, size_t count, const simx_type* type,
                      simx_message** message) {
    return post(*network, false, peer, tag, base, count, type, 0, message);
}

int simx_host_test(simx_message* message, size_t* received) {
    const Charge nobody(nullptr);
    return message->owner ? message->owner->communicator->test(*message, *received) : SIMX_CANCELLED;
}

bool simx_host_watch(simx_message* message, void* sleeper) {
    Communicator& communicator = *message->owner->communicator;
    if (communicator.machine.watches) communicator.watch(*message, sleeper);
    return communicator.machine.watches;
}

void simx_host_cancel(simx_message* message) {
    const Charge nobody(nullptr);
    message->owner->communicator->cancel(*message);
}

void simx_host_abandon(simx_message* message) {
    const Charge nobody(nullptr);
    message->owner->communicator->abandon(*message);
}

bool simx_host_probe(simx_network* network, int tag, int* peer, size_t* size) {
    return network->communicator->probe(*network, tag, *peer, *size);
}

bool simx_host_may_overtake(simx_network* network) {
    return network->communicator->options.overtaking;
}

// Without shared memory the numbers are beyond those that have channels, as on a very large node.
int simx_host_neighbor(simx_network* network, int peer) {
    Communicator& communicator = *network->communicator;
    const int member = network->member_of(peer);
    if (communicator.options.nodes[member] != network->node) return -1;
    return communicator.process_of(member).number +
           (communicator.options.shared_memory ? 0 : communicator.machine.size());
}

int simx_host_world_rank(simx_network* network, int peer) {
    return network->communicator->process_of(network->member_of(peer)).world_rank;
}

void simx_host_communicator_name(simx_network* /*network*/, char* name, size_t size) {
    std::snprintf(name, size, "the test's communicator");
}
