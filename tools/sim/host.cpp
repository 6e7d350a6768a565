#include "sim/host.hpp"

#include <simgrid/engine.h>

#include <iostream>
#include <stdexcept>

struct simx_message {
    int outcome = SIMX_PENDING;
};

namespace {

MPI_Request* track(simx_network& network, simx_message** message) {
    *message = network.messages.emplace_back(new simx_message);
    return &network.requests.emplace_back();
}

// Simulated calls are blocking sums of doubles and never share memory, which leaves part of the interface unused.
[[noreturn]] void unreachable(const char* function) {
    std::cerr << function << " has no meaning in a simulation\n";
    std::abort();
}

} // namespace

int simx_host_send(simx_network* network, int peer, int tag, const void* base, size_t count, const simx_type* /*type*/,
                   bool synchronous, simx_message** message) {
    return (synchronous ? MPI_Issend : MPI_Isend)(base, int(count), MPI_BYTE, peer, tag, MPI_COMM_WORLD,
                                                  track(*network, message));
}

int simx_host_receive(simx_network* network, int peer, int tag, void* base, size_t count, const simx_type* /*type*/,
                      simx_message** message) {
    return MPI_Irecv(base, int(count), MPI_BYTE, peer, tag, MPI_COMM_WORLD, track(*network, message));
}

// MPI_Test would advance the simulated clock, so only a wait finishes messages.
int simx_host_test(simx_message* message) {
    const int outcome = message->outcome;
    if (outcome != SIMX_PENDING) delete message;
    return outcome;
}

void simx_host_wait(simx_host* host) {
    simx_network& world = host->world;
    if (world.requests.empty()) return;
    int index = 0;
    const int outcome = MPI_Waitany(int(world.requests.size()), world.requests.data(), &index, MPI_STATUS_IGNORE);
    world.messages[index]->outcome = outcome;
    world.messages.erase(world.messages.begin() + index);
    world.requests.erase(world.requests.begin() + index);
}

void simx_host_yield(simx_host* host) {
    simx_host_wait(host);
}

bool simx_host_same_node(simx_network* network, int peer) {
    return peer / network->ranks_per_node == network->rank / network->ranks_per_node;
}

uint64_t simx_host_nanoseconds() {
    return uint64_t(simgrid_get_clock() * 1e9);
}

void simx_host_say(simx_host* /*host*/, const char* text) {
    std::cerr << text << '\n';
}

// clang-format off
simx_domains simx_host_domains(simx_host*) { return {-1, -1, -1}; }
bool simx_host_may_share(simx_network*, int) { return false; }
void simx_host_communicator_name(simx_network*, char* name, size_t size) { std::snprintf(name, size, "MPI_COMM_WORLD"); }

void simx_host_abandon(simx_message*) { unreachable(__func__); }
void simx_host_finished(void*, int) { unreachable(__func__); }
void simx_host_pack(const simx_type*, const void*, size_t, size_t, void*) { unreachable(__func__); }
void simx_host_unpack(const simx_type*, void*, size_t, size_t, const void*) { unreachable(__func__); }
void simx_host_copy(const simx_type*, void*, const void*, size_t, size_t) { unreachable(__func__); }
void simx_host_apply(void*, const simx_type*, const void*, void*, size_t) { unreachable(__func__); }
void* simx_host_pool_create(simx_host*, size_t, simx_pool_id*) { unreachable(__func__); }
void* simx_host_pool_attach(simx_host*, const simx_pool_id*) { unreachable(__func__); }
bool simx_host_pool_reserve(simx_host*, const simx_pool_id*, size_t, size_t) { unreachable(__func__); }
void simx_host_pool_detach(const simx_pool_id*, void*, bool) { unreachable(__func__); }
bool simx_host_read_peer(simx_host*, const simx_pool_id*, void*, uintptr_t, size_t) { unreachable(__func__); }
bool simx_host_write_peer(simx_host*, const simx_pool_id*, const void*, uintptr_t, size_t) { unreachable(__func__); }
// clang-format on

namespace simx::sim {

Core::Core(int rank, int ranks, int ranks_per_node, const std::string& rules_file)
    : host_{{rank, ranks_per_node}}, group_{rank, ranks, 0, ranks <= ranks_per_node, 1 << 20} {
    static constexpr bool never = false;
    simx_settings settings{};
    settings.rules_file = rules_file.empty() ? nullptr : rules_file.c_str();
    settings.threads = settings.crowded = &never;
    char error[1024];
    process_.reset(simx_process_create(&host_, &settings, error, sizeof error));
    if (!process_) throw std::runtime_error(error);
}

void Core::make_communicator(simx_collective collective, const simx_forced& forced) {
    communicator_.reset();
    forced_ = {};
    forced_[collective] = forced;
    communicator_.reset(simx_communicator_create(process_.get(), &host_.world, &group_, forced_.data()));
    if (!communicator_) throw std::bad_alloc();
    simx_call barrier{};
    barrier.collective = simx_barrier;
    run(barrier);
}

bool Core::run(simx_call call) {
    const uint64_t fallbacks = simx_process_counter(process_.get(), SIMX_FALLBACKS);
    if (const int error = simx_run(communicator_.get(), &call))
        throw std::runtime_error("the call ended with error " + std::to_string(error));
    return simx_process_counter(process_.get(), SIMX_FALLBACKS) == fallbacks;
}

} // namespace simx::sim
