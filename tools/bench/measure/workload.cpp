#include "workload.hpp"

#include <algorithm>
#include <string>

#include "communicators.hpp"
#include "world.hpp"

namespace simx::bench {
namespace {

// Spreads the blocks over the pattern, so that one in the wrong place shows.
size_t phase_of(int rank, int other_rank = 0) {
    return 37 * rank + 101 * other_rank;
}

template <class Visit>
void for_each_run(const std::vector<Workload::Piece>& pieces, size_t extent, size_t round, Visit visit) {
    for (const auto& [buffer, block, phase] : pieces)
        for (size_t run = 0; run < block.runs; ++run) {
            const size_t first = block.first + run * block.stride;
            visit(buffer + first * extent, first, block.run_length, phase + round + run * block.run_length);
        }
}

} // namespace

Workload::Workload(const Cell& cell, MPI_Comm comm)
    : cell_(cell),
      comm_(comm),
      rank_(rank_in(comm)),
      ranks_(size_of(comm)),
      filler_(0x80 + rank_ % 0x40),
      peers_(peers_in(comm)),
      type_(cell.datatype->commit(owned_type_)),
      op_(cell.operation->create(owned_op_)),
      sent_(make_layout(Side::send)),
      received_(make_layout(Side::receive)),
      send_(sent_.elements * cell.datatype->extent, filler_),
      receive_(
          std::max(received_.elements, cell.buffers == Buffers::in_place ? sent_.elements : 0) * cell.datatype->extent,
          filler_),
      input_(make_pattern(Side::send)),
      expected_(make_pattern(Side::receive)) {}

// The index is a rank, or in an alltoall the sum of two, which gives the symmetry that MPI_IN_PLACE needs.
int Workload::count_for(int index) const {
    const int from_last = ranks_ - 1 - index % ranks_;
    if (cell_.counts == Counts::skewed && from_last != 0) return (cell_.count() + 15) / 16;
    if (cell_.counts == Counts::sparse && from_last % 4 != 0) return 0;
    return cell_.count();
}

Layout Workload::make_layout(Side side) const {
    // The transpose of a parallel FFT: the array leaves cut along one axis and arrives cut along another.
    if (cell_.datatype->construction == Construction::subarray)
        return Layout::subarrays(cell_.count(), ranks_, side == Side::send ? 2 : 1);

    const Flow flow = cell_.collective->flow;
    const bool gathers = flow == Flow::gather || flow == Flow::allgather;
    const bool scatters = flow == Flow::scatter || flow == Flow::reduce_scatter;
    std::vector<int> counts;
    if (flow == Flow::alltoall || (side == Side::send ? scatters : gathers))
        for (const int peer : peers_) counts.push_back(count_for(flow == Flow::alltoall ? rank_ + peer : peer));
    else
        counts.push_back(count_for(rank_));
    return Layout::consecutive(counts, type_, cell_.datatype->extent);
}

Pattern Workload::make_pattern(Side side) const {
    if (!cell_.collective->reduces()) return Pattern::plain(*cell_.datatype, filler_);
    const auto of_ranks = [&](int first, int last) {
        return Pattern::reduced(*cell_.datatype, filler_, *cell_.operation, first, last, ranks_);
    };
    if (side == Side::send) return of_ranks(rank_, rank_ + 1);
    switch (cell_.collective->flow) {
        case Flow::scan: return of_ranks(0, rank_ + 1);
        case Flow::exscan: return of_ranks(0, rank_);
        default: return of_ranks(0, ranks_);
    }
}

Workload::Call Workload::call_with_root(int root) const {
    Call call{{send_.data(), receive_.data(), count_for(rank_), type_, &sent_, &received_, op_, root, comm_}};
    const bool is_root = rank_ == root || !cell_.collective->has_root();
    switch (cell_.collective->flow) {
        case Flow::barrier: break;
        case Flow::bcast:
            (is_root ? call.inputs : call.outputs).push_back({receive_.data(), received_.blocks[0], phase_of(root)});
            break;
        case Flow::gather:
        case Flow::allgather: plan_gather(call, is_root); break;
        case Flow::scatter: plan_scatter(call, is_root); break;
        case Flow::alltoall: plan_alltoall(call); break;
        default: plan_reduction(call, is_root);
    }
    return call;
}

// Where this rank's input goes. Only a rank that receives can work in place.
std::byte* Workload::input_buffer(Call& call, bool receives) const {
    if (cell_.buffers == Buffers::separate || !receives) return send_.data();
    call.arguments.send = MPI_IN_PLACE;
    return receive_.data();
}

void Workload::plan_gather(Call& call, bool receives) const {
    std::byte* input = input_buffer(call, receives);
    call.inputs.push_back({input, input == send_.data() ? sent_.blocks[0] : received_.blocks[rank_], phase_of(rank_)});
    if (!receives) return;
    for (size_t i = 0; i < peers_.size(); ++i)
        call.outputs.push_back({receive_.data(), received_.blocks[i], phase_of(peers_[i])});
}

void Workload::plan_scatter(Call& call, bool sends) const {
    if (sends)
        for (const int peer : peers_) call.inputs.push_back({send_.data(), sent_.blocks[peer], phase_of(peer)});
    if (sends && cell_.buffers == Buffers::in_place) {
        call.arguments.receive = MPI_IN_PLACE;
        call.outputs.push_back(call.inputs[rank_]);
    } else {
        call.outputs.push_back({receive_.data(), received_.blocks[0], phase_of(rank_)});
    }
}

// A rank that is a neighbour twice gets the same data twice, since libraries pair such blocks differently.
void Workload::plan_alltoall(Call& call) const {
    std::byte* input = input_buffer(call, true);
    const Layout& inputs = input == send_.data() ? sent_ : received_;
    for (size_t i = 0; i < peers_.size(); ++i) {
        call.inputs.push_back({input, inputs.blocks[i], phase_of(rank_, peers_[i])});
        call.outputs.push_back({receive_.data(), received_.blocks[i], phase_of(peers_[i], rank_)});
    }
}

void Workload::plan_reduction(Call& call, bool receives) const {
    const Flow flow = cell_.collective->flow;
    call.inputs.push_back({input_buffer(call, receives), {0, sent_.elements}, 0});
    if (!receives || (flow == Flow::exscan && rank_ == 0)) return;
    const size_t first = flow == Flow::reduce_scatter ? sent_.blocks[rank_].first : 0;
    call.outputs.push_back({receive_.data(), received_.blocks[0], first});
}

void Workload::write_inputs(const Call& call, size_t round) const {
    for_each_run(call.inputs, cell_.datatype->extent, round,
                 [&](std::byte* run, size_t, size_t count, size_t phase) { input_.write(run, count, phase); });
}

void Workload::verify_outputs(const Call& call, size_t round) const {
    for_each_run(call.outputs, cell_.datatype->extent, round,
                 [&](std::byte* run, size_t first, size_t count, size_t phase) {
                     const auto wrong = expected_.find_mismatch(run, count, phase);
                     if (!wrong) return;
                     const std::string variant = cell_.variant();
                     abort_job("wrong result from " + std::string(cell_.collective->name) +
                               (variant.empty() ? "" : " " + variant) + " of " + std::to_string(cell_.bytes) +
                               " bytes with algorithm " + cell_.choice.description() + ", in call " +
                               std::to_string(round + 1) + " at element " + std::to_string(first + *wrong));
                 });
}

} // namespace simx::bench
