// Any reduction of elements so long that a rank may hold only two copies of one. Operands come one at a time, straight
// into the layout that the user's function expects. Cost for each element of e bytes: log_2 P (a + e (b + g)) up a
// tree, or P - 1 times that step for P elements at once.
#include "algorithms/algorithms.h"
#include "topology/levels.h"

namespace simx {
namespace {

// The sum of one element. It moves between two places, since the function overwrites its right operand.
class RunningSum {
  public:
    RunningSum(const Team& team, const Reduction& reduction)
        : team_(team), reduction_(reduction), layout_(reduction.type(), 1) {}

    // `spare` may be empty, and serves as the first place if it can. It is `own` or apart from it.
    void start(const Data& own, const Data& spare) {
        sum_ = {own, laid_out(own, reduction_.type())};
        spare_ = {spare, spare.empty() ? Base() : laid_out(spare, reduction_.type())};
        holder_ = spare_.base && spare.starts_with(own) ? 0 : nowhere;
    }
    static Task add(const Team& team, RunningSum& self, int source, bool on_left) {
        if (self.holder_ == nowhere && (on_left || !self.sum_.base)) {
            copy(self.place(0).data, self.sum_.data);
            self.move_to(0);
        }
        const int vacant = self.holder_ == 0 ? 1 : 0;
        const Place operand = self.place(vacant);
        co_await team.receive(source, operand.data);
        self.operand_ = operand.data;
        const Place &left = on_left ? operand : self.sum_, &right = on_left ? self.sum_ : operand;
        self.reduction_.apply(left.base.address, right.base.address, 1);
        if (!on_left) self.move_to(vacant);
    }

    const Data& data() const { return sum_.data; }
    // What was last added on the left.
    const Data& operand() const { return operand_; }

  private:
    struct Place {
        Data data;
        Base base;
    };
    static constexpr int nowhere = -1;

    Place place(int index) {
        if (index == 0 && spare_.base) return spare_;
        if (rooms_[index].data().empty()) rooms_[index] = team_.scratch(layout_.room());
        void* const base = layout_.base_in(rooms_[index].data().address());
        return {layout_.at(base, 1), {base, true}};
    }
    void move_to(int index) {
        sum_ = place(index);
        holder_ = index;
    }

    const Team& team_;
    const Reduction& reduction_;
    Elements layout_;
    Scratch rooms_[2];
    Place sum_, spare_;
    Data operand_;
    int holder_ = nowhere;
};

// Ranks but the root may use `out` as they like, unless it is empty.
Task sum_up_a_tree(const Team& team, const Call& call, Data out, int root) {
    const Levels levels(team.size(), team.rank(), 2);
    RunningSum sum(team, call.reduction);
    for (const Range element : Segments(call.bytes, call.reduction.unit())) {
        sum.start(call.in.whole()[element], out[element]);
        for (const Level& level : levels) {
            if (const int head = level.head(root); head != team.rank()) {
                co_await team.send(head, sum.data());
                break;
            }
            const int source = level.head(1 - level.part_of(team.rank()), root);
            co_await RunningSum::add(team, sum, source, source < team.rank());
        }
        if (team.rank() == root) copy(out[element], sum.data());
    }
}

// `out` is the own block of `in` or apart from `in`, unless it `covers_others`.
Task sum_own_block(const Team& team, const Call& call, Blocks in, Data out, bool covers_others) {
    const Ring ring = team.ring();
    const bool commutes = call.reduction.commutes();
    size_t longest = 0;
    for (int rank = 0; rank < ring.size; ++rank) longest = std::max(longest, in[rank].size());
    RunningSum sum(team, call.reduction);
    for (const Range element : Segments(longest, call.reduction.unit())) {
        Tasks sends;
        for (int step = 1; step < ring.size; ++step)
            sends.add(team.send(ring.behind(step), in[ring.behind(step)][element]));
        sum.start(in[ring.position][element], covers_others ? Data() : out[element]);
        for (int step = 1; step < ring.size && !sum.data().empty(); ++step) {
            // In rank order, the sum grows first to the right and then to the left.
            const int source = commutes || ring.position + step < ring.size ? ring.ahead(step) : ring.size - 1 - step;
            co_await RunningSum::add(team, sum, source, commutes ? step > 1 : source < ring.position);
        }
        co_await sends;
        copy(out[element], sum.data());
    }
}

Task sum_for_everybody(const Team& team, const Call& call) {
    const Data out = call.out.whole();
    if (call.bytes < team.size() * call.reduction.unit()) {
        co_await sum_up_a_tree(team, call, out, 0);
        co_await collective::bcast(team, out, 0);
    } else {
        const Blocks in = Blocks::split(call.in.whole(), team.size(), call.reduction.unit()), sums = in.over(out);
        co_await sum_own_block(team, call, in, sums[team.rank()], false);
        co_await collective::allgather(team, sums[team.rank()], sums);
    }
}

Task sum_along_a_chain(const Team& team, const Call& call) {
    const bool inclusive = call.collective == simx_scan;
    RunningSum sum(team, call.reduction);
    for (const Range element : Segments(call.bytes, call.reduction.unit())) {
        const Data out = call.out.whole()[element];
        sum.start(call.in.whole()[element], inclusive ? out : Data());
        if (team.rank() > 0) co_await RunningSum::add(team, sum, team.rank() - 1, true);
        if (team.rank() + 1 < team.size()) co_await team.send(team.rank() + 1, sum.data());
        copy(out, inclusive ? sum.data() : sum.operand());
    }
}

} // namespace

Task reduce_huge_elements(const Team& team, const Call& call) {
    switch (call.collective) {
        case simx_reduce:
            return sum_up_a_tree(team, call, team.rank() == call.root ? call.out.whole() : Data(), call.root);
        case simx_allreduce: return sum_for_everybody(team, call);
        case simx_scan:
        case simx_exscan: return sum_along_a_chain(team, call);
        default: return sum_own_block(team, call, call.in, call.out.whole(), call.in_place);
    }
}

} // namespace simx
