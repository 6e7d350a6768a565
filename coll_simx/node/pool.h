// A process's bounded shared memory, and its mappings of its peers'.
#pragma once

#include <atomic>
#include <deque>
#include <list>
#include <vector>

#include "data/data.h"
#include "node/optional_lock.h"

namespace simx {

// A piece of a pool. Its owner sets `holders` before it tells anybody of the cell, each holder counts it down when
// done, and the owner reuses the cell at zero. So memory returns whatever became of the communicator that took it.
struct alignas(64) Cell {
    enum Kind { page, chunk, slab, channel, kinds };
    static constexpr size_t capacity[kinds] = {4 * KiB, 32 * KiB, 128 * KiB, 9 * KiB + 512};

    std::atomic<uint32_t> holders;

    std::byte* data() { return reinterpret_cast<std::byte*>(this + 1); }
    // Release: the holder's reads precede the owner's next writes.
    void release() { holders.fetch_sub(1, std::memory_order_release); }
    void release_as_sole_holder() { holders.store(0, std::memory_order_release); }
};

// Another process on this node, whose pool is mapped here.
struct Peer {
    simx_pool_id id;
    std::byte* base;
    // A cell that was just read is in this core's cache, so writing the next message to the same peer into it saves
    // one transfer per line. Cells of either pool wait here for that.
    struct Spares {
        Cell* cells[8];
        size_t count;
    } spares[Cell::channel] = {};
    bool may_keep_cells = false; // whether the peer may have spares from this process's pool
};

class Pool {
  public:
    Pool(simx_host* host, size_t limit, const bool& threads) : host_(host), limit_(limit), lock_(threads) {}
    ~Pool();

    // Creates the pool on first use. Null if there is none.
    const simx_pool_id* open();
    // Maps a peer's pool on first use. Null if that fails.
    Peer* attach(const simx_pool_id& id);

    // Never waits, since the cells in use may belong to other communicators. Null if there is no room.
    Cell* acquire(Cell::Kind kind, uint32_t holders);
    // A cell for `peer` alone.
    Cell* acquire_for(Peer& peer, Cell::Kind kind) {
        {
            const auto held = lock_.hold();
            Peer::Spares& spares = peer.spares[kind];
            if (spares.count > 0) return spares.cells[--spares.count];
        }
        return acquire(kind, 1);
    }
    // Takes a cell that `peer` sent to this process alone.
    void keep(Peer& peer, Cell::Kind kind, Cell* cell) {
        const auto held = lock_.hold();
        Peer::Spares& spares = peer.spares[kind];
        if (spares.count < std::size(spares.cells) / (kind == Cell::slab ? 2 : 1))
            spares.cells[spares.count++] = cell;
        else
            cell->release_as_sole_holder();
    }

    // What has happened so far, for the report.
    enum Event { channel_opened, no_pool, no_room, not_attached, copied_directly, direct_copy_refused, events };
    void note(Event event) { events_[event].fetch_add(1, std::memory_order_relaxed); }
    uint64_t count(Event event) const { return events_[event].load(std::memory_order_relaxed); }

    simx_host* host() const { return host_; }
    std::byte* base() const { return base_; }
    bool owns(const Cell* cell) const {
        return reinterpret_cast<uintptr_t>(cell) - reinterpret_cast<uintptr_t>(base_) < limit_;
    }

  private:
    struct Shelf {
        std::deque<Cell*> lent; // oldest first
        std::vector<Cell*> free;
        size_t bytes = 0;
    };

    static void reclaim(Shelf& shelf, size_t looks);
    Cell* grow(Cell::Kind kind);

    simx_host* host_;
    size_t limit_, used_ = 0, reserved_ = 0;
    OptionalLock lock_;
    simx_pool_id id_{};
    std::byte* base_ = nullptr;
    Shelf shelves_[Cell::kinds];
    std::list<Peer> peers_;
    std::atomic<uint64_t> events_[events] = {};
};

} // namespace simx
