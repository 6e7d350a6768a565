#include "host/machine.h"

#include <chrono>
#include <cstring>
#include <thread>
#include <utility>

#include "host/network.h"
#include "support/harness.h"

namespace unit {
namespace {

using Clock = std::chrono::steady_clock;

// Threads show no sign of their progress through shared memory, so only time tells that they are stuck.
thread_local Clock::time_point deadline;
thread_local uint64_t nanoseconds = 0;

// Longer than a reader waits before it fetches.
constexpr uint64_t leap = 250'000;

bool copy_directly(Process& process, bool allowed, std::atomic<int>& copies, void* to, const void* from, size_t size) {
    (allowed ? copies : process.refusals).fetch_add(1, std::memory_order_relaxed);
    if (allowed) std::memcpy(to, from, size);
    nanoseconds += process.machine->direct_nanoseconds;
    process.machine->note_activity();
    return allowed;
}

} // namespace

Machine::Machine(int processes, Settings given)
    : watches(!dice.one_in(4)), pools(processes), settings_(std::move(given)), crowded_(dice.one_in(2)) {
    simx_settings settings{};
    settings.shared_memory_limit = settings_.pool_limit;
    settings.neighbors = processes;
    settings.never_shares = settings_.never_shares;
    settings.reproducible = settings_.reproducible;
    settings.report = settings_.report;
    settings.trace = settings_.trace;
    settings.threads = &settings_.threads;
    settings.crowded = &crowded_;
    for (int number = 0; number < processes; ++number) {
        Process& process = processes_.emplace_back(this, number);
        if (settings_.prepare) settings_.prepare(process);
        settings.own_neighbor = number;
        char error[256] = "";
        const Charge charge(&process.ledger);
        process.core = simx_process_create(&process, &settings, error, sizeof error);
        REQUIRE(process.core, error);
        process.idle_bytes = process.ledger.bytes.now;
    }
}

Machine::~Machine() {
    for (Process& process : processes_) {
        if (!simx_has_pending(process.core)) step(process); // so that it sees its orphans end
        const Charge charge(&process.ledger);
        simx_process_destroy(process.core);
    }
    for (Process& process : processes_) {
        REQUIRE_THAT(process.ledger.bytes.now.load(), ==, 0);
        REQUIRE_THAT(process.requests.now.load(), ==, 0);
        REQUIRE_THAT(process.mapped(), ==, 0);
    }
}

uint64_t Machine::total(simx_counter counter) {
    return sum([&](Process& process) { return process.counter(counter); });
}

int64_t Machine::sum(const std::function<int64_t(Process&)>& count) {
    int64_t all = 0;
    for (Process& process : processes_) all += count(process);
    return all;
}

int64_t Machine::most(const std::function<int64_t(Process&)>& count) {
    int64_t greatest = 0;
    for (Process& process : processes_) greatest = std::max(greatest, count(process));
    return greatest;
}

void Machine::meet_all() {
    for (Process& process : processes_) {
        const Charge charge(&process.ledger);
        simx_process_meet_all(process.core);
    }
}

int64_t Machine::messages_for(const std::function<void()>& action) {
    const auto sent = [&] { return sum([](Process& process) { return process.messages.load(); }); };
    const int64_t before = sent();
    action();
    return sent() - before;
}

bool Machine::step(Process& process) {
    if (!threaded_) process.readers.clear();
    for (Member* member : process.memberships)
        if (member->watches.load(std::memory_order_relaxed)) member->communicator->wake_watchers(*member);
    const Charge charge(&process.ledger);
    return simx_progress(process.core) == SIMX_MOVED;
}

bool Machine::settle(const std::vector<Process*>& members, const std::function<bool(int)>& act,
                     const std::function<bool()>& done) {
    const int count = int(members.size());
    std::vector<int> slowness(count, 1);
    for (int& each : slowness) each = lock_step ? 1 : dice.pick({1, 1, 1, 2, 4});
    for (int idle_rounds = 0; !done(); ++round) {
        // A progress polls two of the parked calls.
        if (idle_rounds >= patience && idle_rounds % patience == 0 &&
            idle_rounds / patience * 2 >= most(&Process::pending_calls))
            return false;
        if (idle_rounds > 1 || (stutters && dice.one_in(4))) nanoseconds += leap;
        active_ = false;
        for (const int member : dice.permutation(count)) {
            if (idle_rounds == 0 && !dice.one_in(slowness[member])) continue;
            if (act(member)) note_activity();
            if (step(*members[member])) note_activity();
        }
        idle_rounds = active_ ? 0 : idle_rounds + 1;
    }
    return true;
}

void Machine::on_threads(int count, const std::function<void(int)>& body) {
    threaded_ = true;
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (int index = 0; index < count; ++index) {
        threads.emplace_back([&, index, seed = dice.bits(), outer = context()] {
            dice = Dice(seed);
            set_context(outer);
            deadline = Clock::now() + std::chrono::minutes(2);
            body(index);
        });
    }
    threads.clear();
    threaded_ = false;
}

void Machine::report_deadlock() {
    std::string report = "deadlock";
    for (Communicator* communicator : communicators) report += communicator->awaited();
    fail(report);
}

} // namespace unit

using namespace unit;

size_t simx_host::mapped() const {
    return machine->pools.mapped(number);
}

size_t simx_host::reserved() const {
    return machine->pools.reserved(number);
}

int simx_host::pending_calls() const {
    int calls = 0;
    for (const Member* member : memberships) calls += member->pending_calls;
    return calls;
}

void simx_host_wait(simx_host* host) {
    host->machine->step(*host);
    std::this_thread::yield();
    const Charge nobody(nullptr);
    if (Clock::now() > deadline) host->machine->report_deadlock();
}

void simx_host_yield(simx_host* host) {
    simx_host_wait(host);
}

simx_domains simx_host_domains(simx_host* host) {
    return host->domains;
}

bool simx_host_read_peer(simx_host* host, int neighbor, void* here, uintptr_t there, size_t size) {
    Machine& machine = *host->machine;
    if (Process& owner = machine[neighbor]; machine.threaded_) {
        std::this_thread::yield(); // to the owner, should it have no processor
    } else {
        const Charge nobody(nullptr);
        owner.readers.insert(host->number);
        owner.most_readers = std::max(owner.most_readers, owner.readers.size());
        if (std::exchange(machine.overlaps_copies, false)) {
            if (dice.one_in(2)) machine.step(owner);
            machine.overlaps_copies = true;
        }
    }
    return copy_directly(*host, host->may_read, host->reads, here, reinterpret_cast<void*>(there), size);
}

bool simx_host_write_peer(simx_host* host, int /*neighbor*/, const void* here, uintptr_t there, size_t size) {
    return copy_directly(*host, host->may_write, host->writes, reinterpret_cast<void*>(there), here, size);
}

uint64_t simx_host_nanoseconds() {
    return nanoseconds += 1000;
}

void simx_host_say(simx_host* host, const char* text) {
    const Charge nobody(nullptr);
    host->said.append(text).append("\n");
}
