// Collectives that only move data. Long blocks stay in the device. Short ones are staged, all of a buffer's in one
// copy.
#include "devices/devices.h"

namespace simx {
namespace {

// One buffer of a call, as its algorithm is to see it.
class Side {
  public:
    Side(const Team& team, const Blocks& blocks, int count)
        : team_(team), given_(blocks), seen_(blocks), offsets_(team.arena(), count + 1), runs_(&team.arena()) {
        if (std::ranges::none_of(blocks.types(count), &simx_type::on_device)) return;
        on_device_ = true;
        offsets_[0] = 0;
        for (int i = 0; i < count; ++i) {
            const Data block = blocks[i];
            offsets_[i + 1] = offsets_[i] + block.size();
            longest_ = std::max(longest_, block.size());
            if (block.empty()) continue;
            ++filled_blocks_;
            if (!blocks.consecutive() && (runs_.empty() || !runs_.back().absorb(block))) runs_.push_back(block);
        }
        if (blocks.consecutive())
            runs_.push_back(blocks.whole());
        else if (runs_.size() == 1 && !blocks.has_many_types())
            seen_ = {runs_[0], offsets_.data()}; // which algorithms need not rearrange in scratch
    }

    const Blocks& blocks() const { return seen_; }
    bool is_on_device() const { return on_device_; }

    // If its blocks are short, and `copies` of each run are no more than one of each block.
    void stage_if_it_pays(size_t copies) {
        if (!on_device_ || longest_ >= long_device_data || copies * runs_.size() > filled_blocks_) return;
        staging_ = team_.scratch(offsets_.back());
        for_each_run([](const Data& run, const Data& staged) { copy(staged, run); });
        if (team_.execution().copy_failure) return; // each transfer tries again, and tells its peer if it fails
        seen_ = given_.consecutive() ? given_.over(staging_.data()) : Blocks(staging_.data(), offsets_.data());
        on_device_ = false;
    }
    void write_back() const {
        if (!on_device_) for_each_run([](const Data& run, const Data& staged) { copy(run, staged); });
    }

  private:
    void for_each_run(auto visit) const {
        size_t offset = 0;
        for (const Data& run : runs_) visit(run, staging_[{std::exchange(offset, offset + run.size()), run.size()}]);
    }

    const Team& team_;
    Blocks given_, seen_;
    Array<size_t> offsets_;
    std::pmr::vector<Data> runs_; // of blocks that adjoin
    size_t longest_ = 0, filled_blocks_ = 0;
    bool on_device_ = false;
    Scratch staging_;
};

} // namespace

Task move_with_devices(const Team& team, Call call, Choice choice) {
    const BlockCounts counts(team.execution().context().group(), call);
    const bool scatters = call.collective == simx_scatter || call.collective == simx_scatterv;
    const bool only_in = call.in_place && scatters, only_out = call.in_place && !scatters;
    Side in(team, only_out ? Blocks() : call.in, counts.in), out(team, only_in ? Blocks() : call.out, counts.out);
    in.stage_if_it_pays(1);
    out.stage_if_it_pays(2); // it is read first, as a block may get less than it has room for, or nothing

    call.in = !only_out ? in.blocks() : counts.in == counts.out ? out.blocks() : out.blocks()[team.rank()];
    call.out = only_in ? in.blocks()[team.rank()] : out.blocks();
    const Detour detour(team.execution(), in.is_on_device() || out.is_on_device());
    co_await choice.run(team, call);
    out.write_back();
}

} // namespace simx
