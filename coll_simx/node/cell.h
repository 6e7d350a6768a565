// A piece of a pool.
#pragma once

#include <atomic>
#include <utility>

#include "data/data.h"

namespace simx {

// Its owner sets `holders` before it tells anybody of the cell, each holder counts it down when done, and the owner
// reuses the cell at zero. So memory returns whatever became of the communicator that took it.
struct alignas(64) Cell {
    enum Kind { note, page, chunk, slab, kinds }; // a note holds a slot or a ticket, and the others data
    static constexpr size_t capacity[kinds] = {576, 4 * KiB, 32 * KiB, 128 * KiB};
    static Kind for_data(size_t size) { return size <= capacity[page] ? page : size <= capacity[chunk] ? chunk : slab; }

    std::atomic<uint32_t> holders;

    std::byte* data() { return reinterpret_cast<std::byte*>(this + 1); }
    // Release: the holder's reads precede the owner's next writes.
    void release() { holders.fetch_sub(1, std::memory_order_release); }
    void release_as_sole_holder() { holders.store(0, std::memory_order_release); }
};

// Each fragment costs a few trips between the cores, so long ones are faster while the cache has room for them.
inline constexpr size_t short_fragment = Cell::capacity[Cell::chunk], long_fragment = Cell::capacity[Cell::slab];

// `size` in whole short fragments, from one of them up to a long one.
inline size_t fragment_near(size_t size) {
    return std::clamp(size / short_fragment * short_fragment, short_fragment, long_fragment);
}
inline size_t fragment_among(int transfers) {
    return fragment_near(2 * long_fragment / transfers);
}

} // namespace simx
