#include "node/layout.h"

#include "node/region.h"

namespace simx {

Layout Layout::within(size_t limit, size_t most_mapped, int neighbors, int owner) {
    // Rounding the windows to grains adds this much at most, and all stays below 4 MiB.
    constexpr size_t rounding = 5 * SIMX_POOL_GRAIN + head_size + sizeof(Channel), most_cells = 28 * Region::long_block;
    Layout layout{};
    layout.owner = owner;
    layout.channels = std::min({size_t(neighbors), most_channels, limit / 2 / sizeof(Channel)});
    if (layout.channels == 0) return layout;

    const size_t all_cells = limit - head_size - layout.channels * sizeof(Channel);
    const size_t mapped_cells = std::min({all_cells, most_cells, most_mapped - std::min(most_mapped, rounding)});
    layout.block_size = mapped_cells >= 16 * Region::long_block ? Region::long_block : Region::short_block;
    const size_t blocks = mapped_cells / layout.block_size;
    layout.common_size = blocks * 3 / 8 * layout.block_size;
    layout.home_size = blocks * layout.block_size - layout.common_size;
    layout.homes =
        blocks == 0 ? 1 : std::min<size_t>((all_cells - layout.common_size) / layout.home_size, neighbors - 1);
    return layout;
}

std::array<Range, 3> Layout::windows(int neighbor) const {
    std::array ranges{Range{0, head_size + common_size}, home(home_of(neighbor)),
                      has_channel(neighbor) ? Range{channel(neighbor), sizeof(Channel)} : Range{size(), 0}};
    size_t end = 0;
    for (Range& range : ranges) {
        const size_t start = std::max(end, range.offset / SIMX_POOL_GRAIN * SIMX_POOL_GRAIN);
        end = divide_up<size_t>(range.offset + range.size, SIMX_POOL_GRAIN) * SIMX_POOL_GRAIN;
        range = {start, end - start};
    }
    return ranges;
}

} // namespace simx
