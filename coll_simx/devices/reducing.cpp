// Reductions. The processor does the arithmetic, so device buffers are staged. Where a communicator has devices, all
// ranks cut a long call into pieces, each a call of its own. While one runs, the last is stored and the next loaded.
#include "devices/devices.h"

namespace simx {
namespace {

bool scatters(const Call& call) {
    return call.collective == simx_reduce_scatter || call.collective == simx_reduce_scatter_block;
}

// Ranges of the vector, or of each block of a reduce_scatter.
Segments cut(const Team& team, const Call& call, const Choice& choice) {
    size_t length = call.bytes;
    for (int rank = 0; scatters(call) && rank < team.size(); ++rank) length = std::max(length, call.in[rank].size());
    // Two groups may differ in whether they have devices.
    if (call.remote_size > 0 || !team.execution().context().has_devices()) return {length, length};
    // An algorithm overlaps its segments only within a piece.
    const size_t vector = std::clamp(4 * choice.segment, 2 * shortest_reduction_piece, 4 * staging_limit);
    const size_t most = scatters(call) ? std::max(vector / team.size(), shortest_reduction_piece) : vector;
    const size_t unit = call.reduction.unit();
    return {length, divide_up(length / unit, divide_up(length, most)) * unit};
}

// The same range of each block, where it lies.
class Slices {
  public:
    explicit Slices(const Team& team, bool needed)
        : counts_(team.arena(), needed ? team.size() : 0), displacements_(team.arena(), counts_.size()) {}

    Blocks of(const Blocks& blocks, Range range) {
        const Data& whole = blocks.whole();
        buffer_.shape = SIMX_VARYING;
        buffer_.base = whole.address();
        buffer_.type.size = buffer_.type.extent = 1;
        if (whole.gaps()) buffer_.type = *whole.gaps();
        buffer_.counts = {counts_.data(), true};
        buffer_.displacements = {displacements_.data(), true};
        size_t total = 0;
        for (int i = 0; i < int(counts_.size()); ++i) {
            const size_t size = blocks[i][range].size();
            counts_[i] = ptrdiff_t(size / buffer_.type.size);
            displacements_[i] = size > 0 ? ptrdiff_t((blocks.offset(i) + range.offset) / buffer_.type.size) : 0;
            total += size;
        }
        return {buffer_, total};
    }

  private:
    Array<ptrdiff_t> counts_, displacements_;
    simx_buffer buffer_{};
};

class Piece {
  public:
    Piece(const Team& team, const Call& whole, const Segments& ranges)
        : team_(team),
          whole_(whole),
          ranges_(ranges),
          is_part_(ranges.count() > 1),
          slices_(team, is_part_ && scatters(whole)),
          offsets_(team.arena(), is_part_ && scatters(whole) ? team.size() + 1 : 0) {}
    operator Executor&() const { return team_; }

    static Task load(Piece& self, size_t index);
    Task run(const Choice& choice) { return choice.run(team_, call_); }
    Task store() { return copy_beside(*this, result_, call_.out.whole()); }

  private:
    void select(Range range);
    Data room(Scratch& scratch, size_t size) const {
        if (scratch.data().size() < size) scratch = team_.scratch(size);
        return scratch.first(size);
    }
    // Gives another piece's transfers their turns.
    static Task copy_beside(Piece& self, Data to, Data from) {
        const size_t size = to.size(), turns = self.is_part_ ? std::max(size / MiB, size_t{1}) : 1;
        for (const Range range : Segments(size, divide_up(size, turns))) {
            if (self.is_part_) co_await next_turn();
            copy(to[range], from[range]);
        }
    }

    const Team& team_;
    const Call& whole_;
    const Segments& ranges_;
    bool is_part_;
    Slices slices_;
    Array<size_t> offsets_;
    Call call_{};
    Data result_; // in the device
    Scratch in_, out_;
};

void Piece::select(Range range) {
    call_ = whole_;
    if (!is_part_) return;
    call_.in = scatters(whole_) ? slices_.of(whole_.in, range) : whole_.in.whole()[range];
    call_.out = whole_.out.whole()[range];
    call_.bytes = divide_up<size_t>(call_.in.whole().size(), scatters(whole_) ? team_.size() : 1);
}

Task Piece::load(Piece& self, size_t index) {
    self.select(self.ranges_[index]);
    Call& call = self.call_;
    const Blocks in = call.in;
    const Data out = call.out.whole();

    if (self.whole_.in.whole().on_device()) {
        const Data staged = self.room(self.in_, in.whole().size());
        if (in.consecutive()) {
            call.in = in.over(staged);
            co_await copy_beside(self, staged, in.whole());
        } else {
            self.offsets_[0] = 0;
            call.in = {staged, self.offsets_.data()};
            for (int i = 0; i < self.team_.size(); ++i) {
                self.offsets_[i + 1] = self.offsets_[i] + in[i].size();
                co_await copy_beside(self, call.in[i], in[i]);
            }
        }
    }
    const bool has_result = out.on_device() && (call.collective != simx_exscan || self.team_.rank() > 0);
    self.result_ = has_result ? out : Data();
    if (out.on_device()) call.out = call.in_place ? self.in_.first(out.size()) : self.room(self.out_, out.size());
}

} // namespace

Task reduce_with_devices(const Team& team, Call call, Choice choice) {
    Execution& execution = team.execution();
    // Huge elements are copied one at a time as it is, and one rank has nothing to combine.
    if (call.reduction.has_huge_elements() || (team.size() == 1 && call.remote_size == 0)) {
        const Detour detour(execution, call.in.whole().on_device() || call.out.whole().on_device());
        co_await choice.run(team, call);
        co_return;
    }

    simx_type type = in_host(call.reduction.type());
    call.reduction.use(type);
    const Segments ranges = cut(team, call, choice);
    const size_t count = std::max(ranges.count(), size_t{1});
    Piece pieces[2] = {{team, call, ranges}, {team, call, ranges}};
    co_await Piece::load(pieces[0], 0);
    for (size_t k = 0; k < count; ++k) {
        if (execution.copy_failure) execution.mistrust(execution.copy_failure);
        Piece& other = pieces[(k + 1) % 2];
        const Task running = pieces[k % 2].run(choice);
        if (k > 0) co_await other.store();
        if (k + 1 < count) co_await Piece::load(other, k + 1);
        co_await running;
    }
    co_await pieces[(count - 1) % 2].store();
}

} // namespace simx
