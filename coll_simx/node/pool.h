// A process's bounded shared memory, and its view of its neighbours'.
#pragma once

#include "node/layout.h"
#include "node/region.h"
#include "simx/core.h"
#include "support/allowance.h"

namespace simx {

// A neighbour's pool.
struct Peer {
    PoolHead& head() const { return *reinterpret_cast<PoolHead*>(base); }
    Cell* cell_at(size_t offset) const { return reinterpret_cast<Cell*>(base + offset); }

    int number;
    std::byte* base = nullptr;   // null unless mapped, and then only the windows are
    bool may_write_here = false; // whether either may write where the other has written, or will read in private
    bool may_keep_cells = false; // whether it may have spares from this process's pool
    std::atomic<bool> may_read = true, may_write = true; // its private memory

    // A cell that was just read is in this core's cache, so writing the next message to the same peer into it saves
    // one transfer per line. Cells of either pool wait here for that.
    struct Spares {
        Cell* cells[8];
        size_t count;
    } spares[Cell::kinds] = {};
};

class Pool {
  public:
    Pool(simx_host* host, const simx_settings& settings, Allowance& allowance);
    Pool(const Pool&) = delete;
    ~Pool();

    bool exists() const { return base_ != nullptr; }
    PoolHead& head() const { return *reinterpret_cast<PoolHead*>(base_); }
    Cell* cell_at(size_t offset) const { return reinterpret_cast<Cell*>(base_ + offset); }
    size_t offset_of(const Cell* cell) const { return uintptr_t(cell) - uintptr_t(base_); }
    bool owns(const Cell* cell) const { return offset_of(cell) < layout_.size(); }

    // Maps a neighbour's windows if it can. One thread at a time does that.
    void attach(Peer& peer);
    void detach(Peer& peer);
    bool is_mapped_by(const Peer& peer) const {
        return layout_.has_channel(peer.number) && head().mapped_by[peer.number].load(std::memory_order_acquire);
    }
    const Layout& layout() const { return layout_; }
    Channel* channel_from(const Peer& peer) const {
        return reinterpret_cast<Channel*>(base_ + layout_.channel(peer.number));
    }
    // Null if there is none, or an earlier life of this process has used it.
    Channel* open_channel_to(const Peer& peer);

    // These are null if there is no room.
    Cell* acquire_common(Cell::Kind kind, uint32_t readers) { return acquire(regions_.back(), kind, readers); }
    Cell* acquire_note(const Peer& peer, uint32_t holders) {
        Cell* const note = acquire(home_of(peer), Cell::note, holders);
        return note ? note : acquire_common(Cell::note, holders); // without one, the reader depends on the writer
    }
    Cell* acquire_for(Peer& peer, Cell::Kind kind) {
        {
            const auto held = lock_.hold();
            Peer::Spares& spares = peer.spares[kind];
            if (spares.count > 0) return spares.cells[--spares.count];
        }
        return acquire(home_of(peer), kind, 1);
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
    void note(Event event) { events_[event].store(true, std::memory_order_relaxed); }
    bool has_seen(Event event) const { return events_[event].load(std::memory_order_relaxed); }

    simx_host* host() const { return host_; }

  private:
    Region& home_of(const Peer& peer) { return regions_[layout_.home_of(peer.number)]; }
    Cell* acquire(Region& region, Cell::Kind kind, uint32_t holders) {
        const auto held = lock_.hold();
        return region.acquire(kind, holders);
    }

    simx_host* host_;
    Allowance& allowance_;
    OptionalLock lock_;
    Layout layout_{};
    std::byte* base_ = nullptr;
    std::vector<Region> regions_;  // the homes, then the common one
    std::vector<bool> has_spares_; // by home
    std::atomic<bool> events_[events] = {};
};

} // namespace simx
