#include "sim/host.hpp"

#include <simgrid/engine.h>

#include <cstring>
#include <iostream>
#include <stdexcept>

using simx::sim::Processor;

struct simx_message {
    int outcome = SIMX_PENDING;
    int peer, tag;
    size_t size;
    bool receives = false;
    void* room = nullptr;
};

namespace {

Processor* processor_of(const simx_network& network) {
    return network.cluster ? &network.cluster->processor(network.rank) : nullptr;
}

// Runs an MPI call at the rank's own time.
int use_simgrid(const simx_network& network, auto call) {
    return network.cluster ? processor_of(network)->use_simgrid(call) : call();
}

void track(simx_network& network, MPI_Request request, const simx_message& description, simx_message** message) {
    *message = nullptr;
    if (request == MPI_REQUEST_NULL) return;
    *message = network.messages.emplace_back(new simx_message(description));
    network.requests.push_back(request);
}

// SimGrid can lose a short message that follows a long one with the same tag. The calls are blocking, so the messages
// of a pair match in order, and their count can serve as the tag. Those that stand for fragments have a tag each.
int tag_for(simx_network& network, std::unordered_map<int, uint16_t>& counts, int peer, int tag) {
    return network.cluster && simx_host_neighbor(&network, peer) >= 0 ? tag : counts[peer]++;
}

// Ends one message, and returns whether it could. Without `waits` it takes only one that has arrived.
bool finish_message(simx_network& world, bool waits) {
    int index = 0, found = 1;
    const int count = int(world.requests.size());
    const int outcome = use_simgrid(world, [&] {
        return waits ? MPI_Waitany(count, world.requests.data(), &index, MPI_STATUS_IGNORE)
                     : MPI_Testany(count, world.requests.data(), &index, &found, MPI_STATUS_IGNORE);
    });
    if (!found) return false;

    simx_message& message = *world.messages[index];
    message.outcome = outcome;
    world.messages.erase(world.messages.begin() + index);
    world.requests.erase(world.requests.begin() + index);
    if (Processor* const processor = processor_of(world)) {
        processor->begin_poll();
        if (message.receives)
            processor->receive(message.room, message.size,
                               world.cluster->take_stamp(message.peer, world.rank, message.tag));
    }
    return true;
}

// Simulated calls are blocking sums of doubles, which leaves part of the interface unused.
[[noreturn]] void unreachable(const char* function) {
    std::cerr << function << " has no meaning in a simulation\n";
    std::abort();
}

} // namespace

int simx_host_send(simx_network* network, int peer, int tag, const void* base, size_t count, const simx_type* /*type*/,
                   unsigned flags, simx_message** message) {
    tag = tag_for(*network, network->sent, peer, tag);
    if (network->cluster) network->cluster->stamp_message(network->rank, peer, tag);
    MPI_Request request = MPI_REQUEST_NULL;
    const int error = use_simgrid(*network, [&] {
        const int outcome = (flags & SIMX_SYNCHRONOUS ? MPI_Issend : MPI_Isend)(base, int(count), MPI_BYTE, peer, tag,
                                                                                MPI_COMM_WORLD, &request);
        int has_left = 0; // MPI_Testany would never report an eager send
        return network->cluster && outcome == MPI_SUCCESS ? MPI_Test(&request, &has_left, MPI_STATUS_IGNORE) : outcome;
    });
    track(*network, request, {.peer = peer, .tag = tag, .size = count}, message);
    return error;
}

int simx_host_receive(simx_network* network, int peer, int tag, void* base, size_t count, const simx_type* /*type*/,
                      simx_message** message) {
    tag = tag_for(*network, network->received, peer, tag);
    MPI_Request request = MPI_REQUEST_NULL;
    const int error = use_simgrid(
        *network, [&] { return MPI_Irecv(base, int(count), MPI_BYTE, peer, tag, MPI_COMM_WORLD, &request); });
    track(*network, request, {.peer = peer, .tag = tag, .size = count, .receives = true, .room = base}, message);
    return error;
}

// Testing takes SimGrid long, so only a wait finishes messages.
int simx_host_test(simx_message* message, size_t* received) {
    *received = message->size;
    const int outcome = message->outcome;
    if (outcome != SIMX_PENDING) delete message;
    return outcome;
}

// SimGrid cannot wait for a message and for a line at once, so a rank that needs both looks for messages in short
// steps.
void simx_host_wait(simx_host* host) {
    constexpr double nanoseconds_per_step = 50;
    simx_network& world = host->world;
    Processor* const processor = processor_of(world);
    if (world.requests.empty()) {
        if (processor) processor->pause();
    } else if (!processor || !processor->has_polled_lines()) {
        finish_message(world, true);
    } else if (!finish_message(world, false)) {
        processor->pause(nanoseconds_per_step);
    }
}

void simx_host_yield(simx_host* host) {
    simx_host_wait(host);
}

int simx_host_neighbor(simx_network* network, int peer) {
    return peer / network->ranks_per_node == network->rank / network->ranks_per_node ? peer % network->ranks_per_node
                                                                                     : -1;
}

uint64_t simx_host_nanoseconds() {
    return uint64_t(Processor::current ? Processor::current->read_clock() : simgrid_get_clock() * 1e9);
}

simx_domains simx_host_domains(simx_host* host) {
    const Processor* const processor = processor_of(host->world);
    return processor ? processor->seat.known : simx_domains{-1, -1, -1};
}

void* simx_host_pool_create(simx_host* host, size_t size) {
    const Processor& processor = *processor_of(host->world);
    processor.node.pool_sizes[processor.rank] = size;
    return processor.node.pool(processor.rank);
}

void* simx_host_pool_attach(simx_host* host, int neighbor, size_t* size) {
    const simx::sim::Node& node = processor_of(host->world)->node;
    *size = node.pool_sizes[neighbor];
    return node.pool(neighbor);
}

bool simx_host_read_peer(simx_host* host, int neighbor, void* here, uintptr_t there, size_t size) {
    const auto* const from = reinterpret_cast<const void*>(there);
    processor_of(host->world)->move_in_kernel({.to = here, .from = from, .size = size, .from_rank = neighbor});
    std::memcpy(here, from, size);
    return true;
}

bool simx_host_write_peer(simx_host* host, int neighbor, const void* here, uintptr_t there, size_t size) {
    auto* const to = reinterpret_cast<void*>(there);
    processor_of(host->world)->move_in_kernel({.to = to, .from = here, .size = size, .to_rank = neighbor});
    std::memcpy(to, here, size);
    return true;
}

void simx_host_say(simx_host* /*host*/, const char* text) {
    std::cerr << text << '\n';
}

// clang-format off
bool simx_host_pool_reserve(simx_host*, void*, size_t) { return true; }
void simx_host_pool_unmap(simx_host*, void*, size_t) {}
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
// clang-format on

namespace simx::sim {

Core::Core(int rank, int ranks, int ranks_per_node, const std::string& rules_file, Cluster* cluster)
    : host_{{rank, ranks_per_node, cluster}}, group_{rank, ranks, 0, 1 << 20, 0} {
    static constexpr bool never = false;
    simx_settings settings{};
    settings.rules_file = rules_file.empty() ? nullptr : rules_file.c_str();
    settings.threads = settings.crowded = &never;
    if (const Processor* const processor = processor_of(host_.world)) {
        settings.shared_memory_limit = Node::pool_limit;
        settings.neighbors = int(processor->node.pool_sizes.size());
        settings.own_neighbor = processor->rank;
    }
    char error[1024];
    process_.reset(simx_process_create(&host_, &settings, error, sizeof error));
    if (!process_) throw std::runtime_error(error);
}

void Core::meet_neighbors() {
    simx_process_meet_all(process_.get());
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
    int error = SIMX_SUCCESS;
    const auto run_call = [&] { error = simx_run(communicator_.get(), &call); };
    if (Processor* const processor = processor_of(host_.world))
        processor->run_call(run_call);
    else
        run_call();
    if (error) throw std::runtime_error("the call ended with error " + std::to_string(error));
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
