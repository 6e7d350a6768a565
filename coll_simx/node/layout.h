// How a pool is divided. A neighbour maps only three windows of it, however large it is:
//
//     | head, common cells | home 0 | home 1 | ... | channel 0 | channel 1 | ... |
//
// The common cells are for several readers. Each home has the cells for a few of the neighbours, so that those stay in
// their caches and page tables. Each channel brings one neighbour's messages to the pool's owner.
#pragma once

#include <array>

#include "node/channel.h"

namespace simx {

struct Layout {
    static constexpr size_t head_size = SIMX_POOL_HEAD, most_channels = 2048;

    // Of at most `limit` bytes, of which a neighbour maps at most `most_mapped`. Without channels there is no pool.
    static Layout within(size_t limit, size_t most_mapped, int neighbors, int owner);

    Range common() const { return {head_size, common_size}; }
    Range home(size_t index) const { return {head_size + common_size + index * home_size, home_size}; }
    size_t home_of(int neighbor) const { return (neighbor - (neighbor > owner)) % homes; }
    bool has_channel(int neighbor) const { return size_t(neighbor) < channels; }
    size_t channel(size_t neighbor) const { return home(homes).offset + neighbor * sizeof(Channel); }
    size_t size() const { return divide_up<size_t>(channel(channels), SIMX_POOL_GRAIN) * SIMX_POOL_GRAIN; }
    // What a neighbour maps: in order, in whole grains, and without overlap.
    std::array<Range, 3> windows(int neighbor) const;

    size_t block_size, common_size, home_size, homes, channels;
    int owner;
};

// The start of a pool.
struct PoolHead {
    // A writer decides at its first message. One that does not open its channel uses the host's messages, and the
    // reader bars it once it has seen one, so that it need not look out for both.
    enum class Writer : uint8_t { unknown, barred, open, gone };

    std::byte hosts[SIMX_POOL_PREFIX];
    Layout layout;
    bool tracks_definedness;
    std::atomic<bool> closed;
    // By neighbour. Opening and mapping are release stores.
    std::atomic<Writer> writers[Layout::most_channels];
    std::atomic<bool> mapped_by[Layout::most_channels];
    // A neighbour that is held up sets its own flag, and then the common one with a release store.
    alignas(128) std::atomic<bool> knocked;
    std::atomic<bool> knocked_by[Layout::most_channels];

    bool settle(int neighbor, Writer writer) {
        Writer expected = Writer::unknown;
        return writers[neighbor].compare_exchange_strong(expected, writer, std::memory_order_release,
                                                         std::memory_order_relaxed);
    }
    void knock(int neighbor) {
        if (!layout.has_channel(neighbor)) return;
        if (knocked_by[neighbor].load(std::memory_order_relaxed) && knocked.load(std::memory_order_relaxed)) return;
        knocked_by[neighbor].store(true, std::memory_order_relaxed);
        knocked.store(true, std::memory_order_release);
    }
};
static_assert(sizeof(PoolHead) <= Layout::head_size);

} // namespace simx
