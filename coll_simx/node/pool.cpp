#include "node/pool.h"

#include <new>

namespace simx {
namespace {

constexpr size_t reserve_step = 128 * KiB;
// Cells never change their kind, so none may take everything: these are the eighths of the pool that each can have.
constexpr size_t share[Cell::kinds] = {2, 3, 2, 4};
// Spares are out of use for everybody else. Only so many peers keep some, and only from a pool that can afford it.
constexpr size_t peers_with_spares = 8, least_limit_for_spares = 16 * MiB;

} // namespace

Pool::~Pool() {
    for (Peer& peer : peers_) {
        for (const Peer::Spares& spares : peer.spares)
            for (size_t i = 0; i < spares.count; ++i) spares.cells[i]->release_as_sole_holder();
        simx_host_pool_detach(&peer.id, peer.base, false);
    }
    if (base_) simx_host_pool_detach(&id_, base_, true);
}

const simx_pool_id* Pool::open() {
    const auto held = lock_.hold();
    if (!base_ && limit_ > 0) base_ = static_cast<std::byte*>(simx_host_pool_create(host_, limit_, &id_));
    if (!base_) note(no_pool);
    return base_ ? &id_ : nullptr;
}

Peer* Pool::attach(const simx_pool_id& id) {
    const auto held = lock_.hold();
    for (Peer& peer : peers_)
        if (peer.id.process == id.process && peer.id.inode == id.inode) return &peer;
    std::list<Peer> added(1, Peer{id, nullptr});
    Peer& peer = added.front();
    peer.base = static_cast<std::byte*>(simx_host_pool_attach(host_, &id));
    if (!peer.base) {
        note(not_attached);
        return nullptr;
    }
    peer.may_keep_cells = peers_.size() < peers_with_spares && limit_ >= least_limit_for_spares;
    peers_.splice(peers_.end(), added);
    return &peer;
}

Cell* Pool::acquire(Cell::Kind kind, uint32_t holders) {
    const auto held = lock_.hold();
    Shelf& shelf = shelves_[kind];
    // Taking back up to two for each one lent keeps the cells in rotation few, and so in the cache.
    reclaim(shelf, 2);
    if (shelf.free.empty()) reclaim(shelf, shelf.lent.size());
    Cell* cell = shelf.free.empty() ? grow(kind) : shelf.free.back();
    if (!cell) {
        if (kind != Cell::slab) note(no_room); // chunks do in place of a slab
        return nullptr;
    }
    shelf.lent.push_back(cell);
    if (!shelf.free.empty()) shelf.free.pop_back();
    // Relaxed: the holders learn of the cell through a later release.
    cell->holders.store(holders, std::memory_order_relaxed);
    return cell;
}

void Pool::reclaim(Shelf& shelf, size_t looks) {
    for (looks = std::min(looks, shelf.lent.size()); looks > 0; --looks) {
        Cell* cell = shelf.lent.front();
        // Acquire: pairs with each holder's release.
        if (cell->holders.load(std::memory_order_acquire) == 0)
            shelf.free.push_back(cell);
        else
            shelf.lent.push_back(cell);
        shelf.lent.pop_front();
    }
}

Cell* Pool::grow(Cell::Kind kind) {
    // Prefetchers stop at the end of a page, so a long copy runs best through whole ones.
    const size_t alignment = kind == Cell::slab ? 4 * KiB : alignof(Cell);
    const size_t data = divide_up(used_ + sizeof(Cell), alignment) * alignment;
    const size_t size = data + Cell::capacity[kind] - used_;
    if (used_ + size > limit_ || shelves_[kind].bytes + size > limit_ / 8 * share[kind]) return nullptr;
    if (used_ + size > reserved_) {
        // Reserving here also places the pages near their owner.
        const size_t more = std::min(divide_up(used_ + size, reserve_step) * reserve_step, limit_) - reserved_;
        if (!simx_host_pool_reserve(host_, &id_, reserved_, more)) return nullptr;
        reserved_ += more;
    }
    shelves_[kind].bytes += size;
    used_ += size;
    return new (base_ + data - sizeof(Cell)) Cell;
}

} // namespace simx
