#include "host/machine.h"

#include <sys/mman.h>

#include <chrono>
#include <cstring>
#include <thread>

#include "host/network.h"
#include "support/harness.h"

namespace unit {
namespace {

using Clock = std::chrono::steady_clock;

// Threads show no sign of their progress through shared memory, so only time tells that they are stuck.
thread_local Clock::time_point deadline;
thread_local uint64_t nanoseconds = 0;

// A pool's id carries the address of its owner, since a detaching process is not named.
Process& owner_of(const simx_pool_id& id) {
    return *reinterpret_cast<Process*>(id.inode);
}

bool copy_directly(Process& process, bool allowed, std::atomic<int>& copies, void* to, const void* from, size_t size) {
    (allowed ? copies : process.refusals).fetch_add(1, std::memory_order_relaxed);
    if (allowed) std::memcpy(to, from, size);
    nanoseconds += process.machine->direct_nanoseconds;
    process.machine->note_activity();
    return allowed;
}

} // namespace

Machine::Machine(int processes, Settings settings) : settings_(settings), crowded_(dice.one_in(2)) {
    simx_settings given{};
    given.shared_memory_limit = settings.pool_limit;
    given.reproducible = settings.reproducible;
    given.threads = &settings_.threads;
    given.crowded = &crowded_;
    for (int number = 0; number < processes; ++number) {
        Process& process = processes_.emplace_back(this, number);
        char error[256] = "";
        const Charge charge(&process.ledger);
        process.core = simx_process_create(&process, &given, error, sizeof error);
        REQUIRE(process.core, error);
        process.idle_bytes = process.ledger.bytes.now;
    }
}

Machine::~Machine() {
    for (Process& process : processes_) {
        const Charge charge(&process.ledger);
        simx_process_destroy(process.core);
    }
    for (Process& process : processes_) {
        REQUIRE_THAT(process.ledger.bytes.now.load(), ==, 0);
        REQUIRE_THAT(process.requests.now.load(), ==, 0);
        REQUIRE_THAT(process.mappings.load(), ==, 0);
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

bool Machine::step(Process& process) {
    if (!threaded_) process.readers.clear();
    const Charge charge(&process.ledger);
    return simx_progress(process.core);
}

bool Machine::settle(const std::vector<Process*>& members, const std::function<bool(int)>& act,
                     const std::function<bool()>& done) {
    const int count = int(members.size());
    std::vector<int> slowness(count, 1);
    for (int& each : slowness) each = lock_step ? 1 : dice.pick({1, 1, 1, 2, 4});
    for (int idle_rounds = 0; !done(); ++round) {
        if (idle_rounds == 4) return false;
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

// All share one mapping, so that the thread sanitizer sees one address. What is not reserved cannot be touched.
void* simx_host_pool_create(simx_host* host, size_t size, simx_pool_id* id) {
    if (!host->may_create) return nullptr;
    host->pool = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(host->pool != MAP_FAILED);
    *id = {host->number, 0, uintptr_t(host), size};
    ++host->mappings;
    return host->pool;
}

void* simx_host_pool_attach(simx_host* host, const simx_pool_id* id) {
    if (!host->may_attach) return nullptr;
    ++owner_of(*id).mappings;
    return owner_of(*id).pool;
}

bool simx_host_pool_reserve(simx_host* host, const simx_pool_id* id, size_t offset, size_t size) {
    REQUIRE_THAT(offset + size, <=, id->size);
    if (!host->may_reserve) return false;
    host->reserved += size;
    return mprotect(static_cast<char*>(host->pool) + offset, size, PROT_READ | PROT_WRITE) == 0;
}

void simx_host_pool_detach(const simx_pool_id* id, void* mapping, bool /*owned*/) {
    if (--owner_of(*id).mappings == 0) munmap(mapping, id->size);
}

bool simx_host_read_peer(simx_host* host, const simx_pool_id* peer, void* here, uintptr_t there, size_t size) {
    if (Process& owner = owner_of(*peer); !host->machine->threaded_) {
        const Charge nobody(nullptr);
        owner.readers.insert(host->number);
        owner.most_readers = std::max(owner.most_readers, owner.readers.size());
    }
    return copy_directly(*host, host->may_read, host->reads, here, reinterpret_cast<void*>(there), size);
}

bool simx_host_write_peer(simx_host* host, const simx_pool_id* /*peer*/, const void* here, uintptr_t there,
                          size_t size) {
    return copy_directly(*host, host->may_write, host->writes, reinterpret_cast<void*>(there), here, size);
}

uint64_t simx_host_nanoseconds() {
    return nanoseconds += 1000;
}

void simx_host_say(simx_host* host, const char* text) {
    const Charge nobody(nullptr);
    host->said.append(text).append("\n");
}
