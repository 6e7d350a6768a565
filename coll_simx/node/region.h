// Hands out the cells of one part of a pool. The part is a row of blocks, each cut into cells of one kind, and a block
// whose cells are all back can change its kind.
#pragma once

#include <vector>

#include "node/cell.h"

namespace simx {

class Region {
  public:
    // A long block holds one slab, whose data starts on a page: prefetchers stop at the end of one.
    static constexpr size_t long_block = 132 * KiB, short_block = 33 * KiB;

    Region(simx_host* host, std::byte* start, size_t size, size_t block_size);

    // Never waits, since the cells in use may belong to other communicators. Null if there is no room.
    Cell* acquire(Cell::Kind kind, uint32_t holders);

  private:
    struct Shelf {
        std::vector<Cell*> free, lent;
        size_t oldest = 0; // the entries of `lent` before it are spent
        size_t cells = 0;

        void lend(Cell* cell);
        void reclaim(size_t looks);
    };

    size_t cells_per_block(Cell::Kind kind) const { return block_size_ / (sizeof(Cell) + Cell::capacity[kind]); }
    size_t block_of(const Cell* cell) const {
        return (reinterpret_cast<const std::byte*>(cell) - start_) / block_size_;
    }
    bool restock(Cell::Kind kind);
    void recover_blocks();

    simx_host* host_;
    std::byte* start_;
    size_t block_size_, blocks_, reserved_blocks_ = 0;
    std::vector<size_t> uncut_;      // blocks, the next one last
    std::vector<size_t> free_cells_; // by block, while recovering
    Shelf shelves_[Cell::kinds];
};

} // namespace simx
