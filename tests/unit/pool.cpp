// The parts of a pool, without any calls.
#include "node/pool.h"

#include "host/machine.h"
#include "support/harness.h"

using namespace unit;
using simx::Cell, simx::Layout, simx::PoolHead, simx::Range, simx::Region;

namespace {

// A region of 16 long blocks.
class Cells {
  public:
    Cells() = default;
    Cells(const Cells&) = delete;
    ~Cells() { simx_host_pool_unmap(&machine_[0], pool_, size); }

    std::vector<Cell*> take_all(Cell::Kind kind, uint32_t holders = 1) {
        std::vector<Cell*> cells;
        while (Cell* const cell = region_.acquire(kind, holders)) cells.push_back(cell);
        return cells;
    }

  private:
    static constexpr size_t size = 4 * MiB;

    Machine machine_{1};
    std::byte* pool_ = static_cast<std::byte*>(simx_host_pool_create(&machine_[0], size));
    Region region_{&machine_[0], pool_ + Layout::head_size, 16 * Region::long_block, Region::long_block};
};

size_t release(const std::vector<Cell*>& cells) {
    for (Cell* cell : cells) cell->release();
    return cells.size();
}

// The pools of two processes, and the writer's view of the reader's.
struct Pair {
    Pair() { writer.attach(to_reader); }
    Pair(const Pair&) = delete;
    ~Pair() { writer.detach(to_reader); }

    simx_settings settings_of(int process) const {
        simx_settings settings{};
        settings.shared_memory_limit = MiB;
        settings.neighbors = 2;
        settings.own_neighbor = process;
        settings.threads = &threads;
        return settings;
    }

    const bool threads = false;
    Machine machine{2, {.never_shares = true}};
    simx::Allowance allowance{&machine[0], threads};
    simx::Pool writer{&machine[0], settings_of(0), allowance}, reader{&machine[1], settings_of(1), allowance};
    simx::Peer to_reader{1};
};

void check_windows(const Layout& layout, int neighbor, size_t most_mapped) {
    const std::array<Range, 3> windows = layout.windows(neighbor);
    size_t mapped = 0, end = 0;
    for (const Range window : windows) {
        REQUIRE(window.offset >= end && window.offset % SIMX_POOL_GRAIN == 0 && window.size % SIMX_POOL_GRAIN == 0);
        end = window.offset + window.size;
        mapped += window.size;
    }
    REQUIRE_THAT(end, <=, layout.size());
    REQUIRE_THAT(mapped, <, 4 * MiB);
    REQUIRE_THAT(mapped, <=, most_mapped);

    const auto is_mapped = [&](Range range) {
        size_t reached = range.offset;
        for (const Range window : windows)
            if (window.offset <= reached) reached = std::max(reached, window.offset + window.size);
        return reached >= range.offset + range.size;
    };
    REQUIRE(is_mapped({0, Layout::head_size}) && is_mapped(layout.common()));
    REQUIRE(is_mapped(layout.home(layout.home_of(neighbor))));
    REQUIRE(!layout.has_channel(neighbor) || is_mapped({layout.channel(neighbor), sizeof(simx::Channel)}));
}

} // namespace

TEST(pool, a_region_recovers_after_a_burst) {
    for (int burst = 0; burst < Cell::kinds; ++burst) {
        for (int kind = 0; kind < Cell::kinds; ++kind) {
            const size_t when_new = Cells().take_all(Cell::Kind(kind)).size();
            Cells used;
            REQUIRE_THAT(release(used.take_all(Cell::Kind(burst))), >=, 14);
            REQUIRE_THAT(used.take_all(Cell::Kind(kind)).size(), >=, when_new);
        }
    }
}

TEST(pool, a_cell_returns_with_its_last_holder) {
    Cells cells;
    const std::vector<Cell*> pages = cells.take_all(Cell::page, 2);
    release(pages);
    REQUIRE(cells.take_all(Cell::page).empty() && cells.take_all(Cell::note).empty());
    const std::vector<Cell*> some{pages[3], pages[200]};
    release(some);
    REQUIRE(std::ranges::is_permutation(cells.take_all(Cell::page), some));
}

TEST(pool, long_data_leaves_room_for_tickets) {
    Cells cells;
    REQUIRE(!cells.take_all(Cell::slab).empty() && cells.take_all(Cell::chunk).empty());
    REQUIRE_THAT(cells.take_all(Cell::note).size(), >, 400);
}

TEST(pool, a_neighbor_maps_what_it_needs_and_less_than_4_mib) {
    int pools = 0;
    for (int round = 0; round < 10'000; ++round) {
        const size_t limit = dice.bits() % (size_t{1} << dice.between(12, 36));
        const size_t most_mapped = dice.one_in(2) ? SIZE_MAX : dice.between(400, 5000) * KiB;
        const int neighbors = dice.between(2, 1 << dice.between(1, 12)), owner = dice.below(neighbors);
        set_context(text("limit ", limit, ", window ", most_mapped, ", process ", owner, " of ", neighbors));
        const Layout layout = Layout::within(limit, most_mapped, neighbors, owner);
        if (layout.channels == 0) continue;
        ++pools;
        REQUIRE_THAT(layout.channel(layout.channels), <=, limit);
        for (const int step : {1, dice.between(1, neighbors - 1), neighbors - 1})
            check_windows(layout, (owner + step) % neighbors, most_mapped);
    }
    REQUIRE_THAT(pools, >, 5000);
}

TEST(pool, a_barred_channel_cannot_be_opened) {
    Pair pair;
    REQUIRE(pair.reader.head().settle(0, PoolHead::Writer::barred));
    REQUIRE(!pair.writer.open_channel_to(pair.to_reader));
}

TEST(pool, an_open_channel_cannot_be_barred_or_opened_again) {
    Pair pair;
    REQUIRE(pair.writer.open_channel_to(pair.to_reader));
    pair.reader.head().settle(0, PoolHead::Writer::barred);
    REQUIRE(pair.reader.head().writers[0] == PoolHead::Writer::open);
    REQUIRE(!pair.writer.open_channel_to(pair.to_reader));
}

TEST(pool, a_neighbor_that_has_left_is_sent_no_cells) {
    Pair pair;
    const simx::Peer writer{0};
    REQUIRE(pair.reader.is_mapped_by(writer));
    pair.writer.detach(pair.to_reader);
    REQUIRE(!pair.reader.is_mapped_by(writer));
}

// A sweep that runs out of memory has cleared the common flag, but not that of each neighbour.
TEST(pool, a_knock_is_heard_after_a_broken_sweep) {
    const Pair pair;
    PoolHead& head = pair.reader.head();
    head.knock(0);
    REQUIRE(head.knocked.exchange(false));
    head.knock(0);
    REQUIRE(head.knocked);
}
