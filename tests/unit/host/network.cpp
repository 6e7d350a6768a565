#include "host/network.h"

#include <cstdio>
#include <cstring>

using namespace unit;

struct simx_message {
    Member& owner;
    bool is_send;
    Communicator::Route route;
    void* base;
    size_t size;
    simx_type type; // without a handle for bytes

    std::string copy = {}; // of an eager send, which belongs to the network
    bool eager = false;
    int outcome = SIMX_PENDING, delay = 0, round = 0;

    std::string pack() {
        std::string bytes(size, 0);
        if (type.handle)
            simx_host_pack(&type, base, 0, size, bytes.data());
        else if (size > 0)
            std::memcpy(bytes.data(), base, size);
        return bytes;
    }
    void unpack(const std::string& bytes) {
        if (type.handle)
            simx_host_unpack(&type, base, 0, std::min(size, bytes.size()), bytes.data());
        else if (size > 0)
            bytes.copy(static_cast<char*>(base), size);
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
    for (int index = 0; index < count; ++index) {
        const int first = index < split ? 0 : split, size = index < split ? split : count - split;
        const auto nodes = options.nodes.begin() + first;
        const simx_group group{index - first, size, count - size, std::count(nodes, nodes + size, *nodes) == size,
                               options.tags};
        Process& process = machine[options.processes.empty() ? index : options.processes[index]];
        Member& member =
            members_.emplace_back(this, &process, index, options.nodes[index], group, first, (first + size) % count);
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
        REQUIRE(broken, "rank ", route[1], " never received a message from ", route[0], " with tag ", route[2]);
        members_[route[1]].process->backlog.add(-1);
        delete send;
    }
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

int Communicator::post(Member& from, simx_message& message, bool synchronous, simx_message** handle) {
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
        posted->eager = !synchronous && dice_.below(100) < options.eager_percent;
    }
    if (posted->eager) {
        posted->copy = posted->pack();
    } else {
        from.process->requests.add(1);
        *handle = posted;
    }
    return SIMX_SUCCESS;
}

// Bytes move as late as they can, so a buffer that is reused too soon shows.
bool Communicator::deliver(simx_message& receive) {
    auto [send, sends_end] = sends_.equal_range(receive.route);
    if (send == sends_end) return false;
    machine.note_activity();
    auto posted = receives_.lower_bound(receive.route);
    if (options.overtaking) {
        std::advance(send, dice_.below(int(std::distance(send, sends_end))));
        while (posted->second != &receive) ++posted;
    }
    simx_message& sent = *send->second;
    if (posted->second != &receive || sent.delay-- > 0 || (machine.lock_step && sent.round == machine.round))
        return false;

    receive.unpack(sent.eager ? sent.copy : sent.pack());
    receive.owner.process->backlog.add(-1);
    sent.outcome = SIMX_SUCCESS;
    if (sent.eager) delete &sent;
    sends_.erase(send);
    receives_.erase(posted);
    return true;
}

int Communicator::test(simx_message& message) {
    const std::lock_guard held(mutex_);
    if (message.outcome == SIMX_PENDING && (message.is_send || !deliver(message))) return SIMX_PENDING;
    machine.note_activity();
    Process& process = *message.owner.process;
    const int outcome = process.transfers.fails() ? transfer_error : message.outcome;
    process.requests.add(-1);
    delete &message;
    return outcome;
}

void Communicator::abandon(simx_message& message) {
    REQUIRE(broken, "a message is given up although nothing failed");
    const std::lock_guard held(mutex_);
    const auto is_it = [&](const auto& entry) { return entry.second == &message; };
    if (std::erase_if(sends_, is_it) > 0) members_[message.route[1]].process->backlog.add(-1);
    std::erase_if(receives_, is_it);
    message.owner.process->requests.add(-1);
    delete &message;
}

} // namespace unit

namespace {

int post(Member& own, bool is_send, int peer, int tag, const void* base, size_t count, const simx_type* type,
         bool synchronous, simx_message** handle) {
    const Charge nobody(nullptr);
    REQUIRE(peer >= 0 && peer < own.communicator->size(), "the peer is ", peer);
    const int other = own.member_of(peer);
    simx_message message{own,
                         is_send,
                         {is_send ? own.member : other, is_send ? other : own.member, tag},
                         const_cast<void*>(base),
                         type ? count * type->size : count,
                         type ? *type : simx_type{}};
    return own.communicator->post(own, message, synchronous, handle);
}

} // namespace

int simx_host_send(simx_network* network, int peer, int tag, const void* base, size_t count, const simx_type* type,
                   bool synchronous, simx_message** message) {
    return post(*network, true, peer, tag, base, count, type, synchronous, message);
}

int simx_host_receive(simx_network* network, int peer, int tag, void* base, size_t count, const simx_type* type,
                      simx_message** message) {
    return post(*network, false, peer, tag, base, count, type, false, message);
}

int simx_host_test(simx_message* message) {
    const Charge nobody(nullptr);
    return message->owner.communicator->test(*message);
}

void simx_host_abandon(simx_message* message) {
    const Charge nobody(nullptr);
    message->owner.communicator->abandon(*message);
}

bool simx_host_same_node(simx_network* network, int peer) {
    return (*network->communicator)[network->member_of(peer)].node == network->node;
}

bool simx_host_may_share(simx_network* network, int peer) {
    return network->communicator->options.shared_memory && simx_host_same_node(network, peer);
}

void simx_host_communicator_name(simx_network* /*network*/, char* name, size_t size) {
    std::snprintf(name, size, "the test's communicator");
}
