#include "sim/host.hpp"

#include <simgrid/engine.h>

#include <iostream>
#include <stdexcept>

struct simx_message {
    int outcome = SIMX_PENDING;
    size_t size;
};

namespace {

MPI_Request* track(simx_network& network, size_t size, simx_message** message) {
    *message = network.messages.emplace_back(new simx_message{.size = size});
    return &network.requests.emplace_back();
}

// SimGrid can lose a short message that follows a long one with the same tag. The calls are blocking, so the messages
// of a pair match in order, and their count can serve as the tag.
int next_tag(std::unordered_map<int, uint16_t>& counts, int peer) {
    return counts[peer]++;
}

// Simulated calls are blocking sums of doubles and never share memory, which leaves part of the interface unused.
[[noreturn]] void unreachable(const char* function) {
    std::cerr << function << " has no meaning in a simulation\n";
    std::abort();
}

} // namespace

int simx_host_send(simx_network* network, int peer, int /*tag*/, const void* base, size_t count,
                   const simx_type* /*type*/, unsigned flags, simx_message** message) {
    return (flags & SIMX_SYNCHRONOUS ? MPI_Issend : MPI_Isend)(base, int(count), MPI_BYTE, peer,
                                                               next_tag(network->sent, peer), MPI_COMM_WORLD,
                                                               track(*network, count, message));
}

int simx_host_receive(simx_network* network, int peer, int /*tag*/, void* base, size_t count, const simx_type* /*type*/,
                      simx_message** message) {
    return MPI_Irecv(base, int(count), MPI_BYTE, peer, next_tag(network->received, peer), MPI_COMM_WORLD,
                     track(*network, count, message));
}

// MPI_Test would advance the simulated clock, so only a wait finishes messages.
int simx_host_test(simx_message* message, size_t* received) {
    *received = message->size;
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

int simx_host_neighbor(simx_network* network, int peer) {
    return peer / network->ranks_per_node == network->rank / network->ranks_per_node ? peer % network->ranks_per_node
                                                                                     : -1;
}

uint64_t simx_host_nanoseconds() {
    return uint64_t(simgrid_get_clock() * 1e9);
}

void simx_host_say(simx_host* /*host*/, const char* text) {
    std::cerr << text << '\n';
}

// clang-format off
simx_domains simx_host_domains(simx_host*) { return {-1, -1, -1}; }
bool simx_host_probe(simx_network*, int, int*, size_t*) { return false; }
bool simx_host_may_overtake(simx_network*) { return false; }
size_t simx_host_address_space_left(simx_host*) { return SIZE_MAX; }
void simx_host_communicator_name(simx_network*, char* name, size_t size) { std::snprintf(name, size, "MPI_COMM_WORLD"); }

void simx_host_abandon(simx_message*) { unreachable(__func__); }
void simx_host_finished(void*, int) { unreachable(__func__); }
void simx_host_pack(const simx_type*, const void*, size_t, size_t, void*) { unreachable(__func__); }
void simx_host_unpack(const simx_type*, void*, size_t, size_t, const void*) { unreachable(__func__); }
void simx_host_copy(const simx_type*, void*, const void*, size_t, size_t) { unreachable(__func__); }
void simx_host_apply(void*, const simx_type*, const void*, void*, size_t) { unreachable(__func__); }
bool simx_host_watch(simx_message*, void*) { unreachable(__func__); }
void simx_host_cancel(simx_message*) { unreachable(__func__); }
int simx_host_world_rank(simx_network*, int) { unreachable(__func__); }
void* simx_host_pool_create(simx_host*, size_t) { unreachable(__func__); }
void* simx_host_pool_attach(simx_host*, int, size_t*) { unreachable(__func__); }
bool simx_host_pool_reserve(simx_host*, void*, size_t) { unreachable(__func__); }
void simx_host_pool_unmap(simx_host*, void*, size_t) { unreachable(__func__); }
bool simx_host_read_peer(simx_host*, int, void*, uintptr_t, size_t) { unreachable(__func__); }
bool simx_host_write_peer(simx_host*, int, const void*, uintptr_t, size_t) { unreachable(__func__); }
// clang-format on

namespace simx::sim {

Core::Core(int rank, int ranks, int ranks_per_node, const std::string& rules_file)
    : host_{{rank, ranks_per_node}}, group_{rank, ranks, 0, 1 << 20, 0} {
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

bool Core::would_leave(simx_call call) {
    bool leaves = false;
    if (forced_[call.collective].algorithm == SIMX_AUTO &&
        simx_consult_rules(communicator_.get(), &call, SIMX_BLOCKING, "", &leaves) != SIMX_SUCCESS)
        throw std::bad_alloc();
    return leaves;
}

} // namespace simx::sim
