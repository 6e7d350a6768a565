#include "engine/context.h"

#include "engine/process.h"

namespace simx {
namespace {

// What `make` returns, from whichever thread is first.
template <class T>
T* shared_instance(std::atomic<T*>& instance, auto make) {
    T* found = instance.load(std::memory_order_acquire);
    if (found) return found;
    auto made = make();
    return instance.compare_exchange_strong(found, made.get(), std::memory_order_acq_rel) ? made.release() : found;
}

} // namespace

Context::Context(Process& process, simx_network* network, const simx_group& group)
    : process_(process),
      node_(process.node),
      network_(network),
      group_(group),
      tags_(group),
      sequences_{Sequence(group.remote_size ? Sequence::blocking_between_groups : Sequence::blocking),
                 Sequence(group.remote_size ? Sequence::nonblocking_between_groups : Sequence::nonblocking),
                 Sequence(Sequence::blocking_aside), Sequence(Sequence::nonblocking_aside),
                 Sequence(Sequence::for_host)} {
    locals_ = std::make_unique<Local[]>(std::min(peers(), node_.size()));
    for (int peer = 0; peer < peers(); ++peer) {
        const int neighbor = simx_host_neighbor(network, peer);
        one_node_ &= neighbor >= 0 || peer >= group.size;
        if (neighbor < 0 || neighbor >= node_.size()) continue;
        if (local_count_ == 0) first_local_ = peer;
        if (size_t(peer - first_local_) == local_count_) ++run_length_;
        locals_[local_count_].peer = peer;
        locals_[local_count_++].neighbor = uint16_t(neighbor);
    }
    if (one_node_ && process.node_has_devices) expect_devices();
    process.strays.enrol(*this, [&] {
        for (Local& local : locals()) local.generation = node_.begin_generation(group.id, local.neighbor);
    });
}

Context::~Context() {
    process_.strays.withdraw(*this);
    for (const Local& local : locals()) node_[local.neighbor].inbox.ask_for_sweep();
    delete[] unanswered_.load(std::memory_order_relaxed);
    delete names_.load(std::memory_order_relaxed);
}

Link Context::find_link(int peer) {
    const auto local = std::ranges::lower_bound(locals(), peer, {}, &Local::peer);
    if (local == locals().end() || local->peer != peer) return {nullptr, peer, 0, false};

    if (!local->sharing.load(std::memory_order_acquire) && !local->has_no_channel.load(std::memory_order_acquire)) {
        Neighbor& neighbor = node_.meet(local->neighbor);
        // A neighbour that has closed its pool is in a later session now.
        if (neighbor.outbox.is_open() && !neighbor.peer.head().closed.load(std::memory_order_relaxed))
            local->sharing.store(&neighbor, std::memory_order_release);
        else
            local->has_no_channel.store(true, std::memory_order_release);
    }
    return {&node_[local->neighbor], peer, local->generation,
            local->sharing.load(std::memory_order_acquire) != nullptr};
}

std::atomic<uint8_t>& Context::unanswered(int peer) {
    return shared_instance(unanswered_, [&] { return std::make_unique<std::atomic<uint8_t>[]>(peers()); })[peer];
}

bool Context::must_wait_for(int peer) {
    constexpr int messages_per_synchronous_send = 32;
    std::atomic<uint8_t>& count = unanswered(peer);
    const auto sent = uint8_t(count.load(std::memory_order_relaxed) + 1); // threads may lose a count
    count.store(sent, std::memory_order_relaxed);
    return sent % messages_per_synchronous_send == 0;
}

RequestNames& Context::request_names(bool skippable) {
    Names* const names = shared_instance(names_, [&] {
        const int count = tags_.requests() / (group_.remote_size > 0 ? 2 : 1);
        const bool& threads = *process_.settings.threads;
        // NOLINTNEXTLINE(modernize-make-unique): the members cannot be moved
        return std::unique_ptr<Names>(
            new Names{{Sequence::first_request, count, threads}, {Sequence::first_request + count, count, threads}});
    });
    return skippable ? names->skippable : names->by_all;
}

std::optional<int> Context::tag_of_ended_start(uint32_t age) {
    Names* const names = names_.load(std::memory_order_acquire);
    return names ? names->by_all.tag_of_ended_start(tags_, age) : std::nullopt;
}

bool Context::is_over(CallId call) {
    const uint32_t name = uint32_t(call.sequence) >> 8;
    for (const Sequence& sequence : sequences_)
        if (sequence.name == name) return sequence.is_over(call.number);
    Names* const names = names_.load(std::memory_order_acquire);
    return names && names->by_all.is_over(name, call.number);
}

} // namespace simx
