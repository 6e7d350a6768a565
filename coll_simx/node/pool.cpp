#include "node/pool.h"

namespace simx {

Pool::Pool(simx_host* host, const simx_settings& settings, Allowance& allowance)
    : host_(host), allowance_(allowance), lock_(*settings.threads) {
    if (settings.neighbors < 2 || size_t(settings.own_neighbor) >= Layout::most_channels || settings.never_shares)
        return;
    // Half of the address space is for this pool, and half for the windows on the others.
    const size_t half = allowance.available() / 2;
    layout_ = Layout::within(std::min(settings.shared_memory_limit, half), half / (settings.neighbors - 1),
                             settings.neighbors, settings.own_neighbor);
    regions_.reserve(layout_.homes + 1);
    has_spares_.resize(layout_.homes);
    if (layout_.channels > 0 && allowance.take(layout_.size()))
        base_ = static_cast<std::byte*>(simx_host_pool_create(host, layout_.size()));
    if (!base_) {
        note(no_pool);
        return;
    }
    head().layout = layout_;
    head().tracks_definedness = settings.tracks_definedness;
    for (size_t index = 0; index <= layout_.homes; ++index) {
        const Range range = index < layout_.homes ? layout_.home(index) : layout_.common();
        regions_.emplace_back(host, base_ + range.offset, range.size, layout_.block_size);
    }
}

Pool::~Pool() {
    if (!base_) return;
    head().closed.store(true, std::memory_order_relaxed);
    simx_host_pool_unmap(host_, base_, layout_.size());
}

void Pool::attach(Peer& peer) {
    size_t size = 0;
    peer.base = static_cast<std::byte*>(simx_host_pool_attach(host_, peer.number, &size));
    if (!peer.base) return note(not_attached);

    size_t end = 0, mapped = 0;
    for (const Range window : peer.head().layout.windows(layout_.owner)) {
        if (window.offset > end) simx_host_pool_unmap(host_, peer.base + end, window.offset - end);
        end = window.offset + window.size;
        mapped += window.size;
    }
    if (size > end) simx_host_pool_unmap(host_, peer.base + end, size - end);
    if (!allowance_.take(mapped)) {
        detach(peer);
        return note(not_attached);
    }

    peer.may_write_here = !head().tracks_definedness && !peer.head().tracks_definedness;
    // Spares are out of use for everybody else, so only one neighbour of each home keeps some, if that is large.
    auto has_spares = has_spares_[layout_.home_of(peer.number)];
    peer.may_keep_cells = peer.may_write_here && !has_spares && layout_.home_size >= 16 * Region::long_block;
    if (peer.may_keep_cells) has_spares = true;
    if (peer.head().layout.has_channel(layout_.owner))
        peer.head().mapped_by[layout_.owner].store(true, std::memory_order_release);
}

void Pool::detach(Peer& peer) {
    if (!peer.base) return;
    if (peer.head().layout.has_channel(layout_.owner))
        peer.head().mapped_by[layout_.owner].store(false, std::memory_order_relaxed);
    for (const Peer::Spares& spares : peer.spares)
        for (size_t i = 0; i < spares.count; ++i) spares.cells[i]->release_as_sole_holder();
    for (const Range window : peer.head().layout.windows(layout_.owner))
        if (window.size > 0) simx_host_pool_unmap(host_, peer.base + window.offset, window.size);
    peer.base = nullptr;
}

Channel* Pool::open_channel_to(const Peer& peer) {
    const int own = layout_.owner;
    if (!peer.base || !peer.head().layout.has_channel(own) ||
        peer.head().writers[own].load(std::memory_order_relaxed) != PoolHead::Writer::unknown)
        return nullptr;
    auto* const channel = reinterpret_cast<Channel*>(peer.base + peer.head().layout.channel(own));
    if (!simx_host_pool_reserve(host_, channel, sizeof(Channel))) {
        note(no_room);
        return nullptr;
    }
    channel->taken.store(Channel::first_position, std::memory_order_relaxed);
    if (!peer.head().settle(own, PoolHead::Writer::open)) return nullptr;
    note(channel_opened);
    return channel;
}

} // namespace simx
