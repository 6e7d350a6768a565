#include "node/region.h"

#include <new>

#include "support/invariant.h"

namespace simx {

Region::Region(simx_host* host, std::byte* start, size_t size, size_t block_size)
    : host_(host), start_(start), block_size_(block_size), blocks_(size / block_size), free_cells_(blocks_) {
    for (size_t block = blocks_; block-- > 0;) uncut_.push_back(block);
}

Cell* Region::acquire(Cell::Kind kind, uint32_t holders) {
    Shelf& shelf = shelves_[kind];
    // Taking back up to two for each one lent keeps the cells in rotation few, and so in the cache.
    shelf.reclaim(2);
    if (shelf.free.empty()) shelf.reclaim(shelf.cells);
    if (shelf.free.empty() && !restock(kind)) return nullptr;
    Cell* const cell = shelf.free.back();
    shelf.free.pop_back();
    shelf.lend(cell);
    // Relaxed: the holders learn of the cell through a later release.
    cell->holders.store(holders, std::memory_order_relaxed);
    return cell;
}

void Region::Shelf::lend(Cell* cell) {
    if (oldest > lent.size() / 2) lent.erase(lent.begin(), lent.begin() + ptrdiff_t(std::exchange(oldest, 0)));
    SIMX_INVARIANT(lent.size() < lent.capacity());
    lent.push_back(cell);
}

void Region::Shelf::reclaim(size_t looks) {
    for (looks = std::min(looks, lent.size() - oldest); looks > 0; --looks) {
        Cell* const cell = lent[oldest++];
        // Acquire: pairs with each holder's release.
        if (cell->holders.load(std::memory_order_acquire) == 0)
            free.push_back(cell);
        else
            lend(cell);
    }
    SIMX_INVARIANT(free.size() + lent.size() - oldest == cells);
}

bool Region::restock(Cell::Kind kind) {
    const size_t count = cells_per_block(kind), stride = sizeof(Cell) + Cell::capacity[kind];
    // Long data leaves some blocks to short data, and to the tickets with which it waits for more room.
    const size_t withheld = kind >= Cell::chunk ? blocks_ / 8 : 0;
    if (count > 0 && uncut_.size() <= withheld) recover_blocks();
    if (count == 0 || uncut_.size() <= withheld) return false;

    Shelf& shelf = shelves_[kind];
    shelf.free.reserve(shelf.cells + count); // so that nothing fails once a cell is under way
    shelf.lent.reserve(2 * (shelf.cells + count) + 1);
    std::byte* const block = start_ + uncut_.back() * block_size_;
    if (uncut_.back() == reserved_blocks_) {
        // Reserving here also places the pages near their owner.
        if (!simx_host_pool_reserve(host_, block, block_size_)) return false;
        ++reserved_blocks_;
    }
    uncut_.pop_back();
    for (size_t i = 1; i <= count; ++i) shelf.free.push_back(new (block + block_size_ - i * stride) Cell{0});
    shelf.cells += count;
    return true;
}

void Region::recover_blocks() {
    for (int kind = 0; kind < Cell::kinds; ++kind) {
        Shelf& shelf = shelves_[kind];
        const size_t count = cells_per_block(Cell::Kind(kind));
        shelf.reclaim(shelf.cells);
        std::ranges::fill(free_cells_, 0);
        for (const Cell* cell : shelf.free)
            if (++free_cells_[block_of(cell)] == count) uncut_.push_back(block_of(cell));
        shelf.cells -=
            std::erase_if(shelf.free, [&](const Cell* cell) { return free_cells_[block_of(cell)] == count; });
    }
}

} // namespace simx
