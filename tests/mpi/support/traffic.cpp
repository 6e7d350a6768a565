#include "traffic.hpp"

#include <algorithm>

namespace mpi_test {
namespace {

// The lengths of blocks, which any rank can work out from a pair of numbers that names the block.
class Lengths {
  public:
    Lengths(Blocks blocks, int typical, Dice& dice)
        : skew_(blocks == Blocks::regular ? Skew::equal : static_cast<Skew>(dice.below(4))),
          typical_(typical),
          dice_(dice.next()) {}

    int of(int first, int second = 0) const {
        Dice dice = dice_.fork(first).fork(second);
        switch (skew_) {
            case Skew::equal: return typical_;
            case Skew::spread: return dice.between(0, typical_);
            case Skew::half_empty: return dice.one_in(2) ? 0 : typical_;
            default: return dice.one_in(4) ? typical_ : dice.below(3);
        }
    }

    int between(int one, int other) const { return of(std::min(one, other), std::max(one, other)); }

  private:
    enum class Skew { equal, spread, half_empty, few_long };
    Skew skew_;
    int typical_;
    Dice dice_;
};

std::vector<Source> first_ranks(int ranks, int block) {
    std::vector<Source> sources(ranks);
    for (int rank = 0; rank < ranks; ++rank) sources[rank] = {rank, block};
    return sources;
}

} // namespace

Traffic::Traffic(const Collective& collective, const Communicator& comm, int typical_units, bool in_place, Dice dice) {
    const Lengths lengths(collective.blocks, typical_units, dice);
    const int self = 2 * comm.rank + comm.side;
    const auto peer = [&](int rank) { return 2 * rank + comm.peer_side; };
    const auto receive = [&](int units, std::vector<Source> from) {
        receive_units.push_back(units);
        sources.push_back(std::move(from));
    };

    const bool root_is_local = dice.one_in(2) == (comm.side == 0) || !comm.is_inter;
    root = dice.below(root_is_local ? comm.size : comm.peers);
    is_root = root_is_local && root == comm.rank;
    const bool meets_root = !comm.is_inter || !root_is_local;
    if (!meets_root) root = is_root ? MPI_ROOT : MPI_PROC_NULL;

    switch (collective.pattern) {
        case Pattern::barrier:
            send_units = {0};
            receive(0, {});
            break;
        case Pattern::bcast:
        case Pattern::scatter: {
            const bool scatters = collective.pattern == Pattern::scatter;
            sends = is_root;
            receives = meets_root;
            for (int rank = 0; rank < (scatters ? comm.peers : 1); ++rank) send_units.push_back(lengths.of(peer(rank)));
            receive(lengths.of(self), {{root, scatters ? comm.rank : 0}});
            break;
        }
        case Pattern::gather:
        case Pattern::allgather:
            send_units = {lengths.of(self)};
            for (int rank = 0; rank < comm.peers; ++rank) receive(lengths.of(peer(rank)), {{rank, 0}});
            break;
        case Pattern::alltoall:
            for (int rank = 0; rank < comm.peers; ++rank) {
                send_units.push_back(in_place ? lengths.between(self, peer(rank)) : lengths.of(self, peer(rank)));
                receive(in_place ? send_units.back() : lengths.of(peer(rank), self), {{rank, comm.rank}});
            }
            break;
        case Pattern::reduce:
        case Pattern::allreduce:
        case Pattern::scan:
        case Pattern::exscan: {
            const int prefix = comm.rank + (collective.pattern == Pattern::scan);
            send_units = {typical_units};
            receive(typical_units, first_ranks(collective.is_prefix() ? prefix : comm.peers, 0));
            break;
        }
        case Pattern::reduce_scatter:
            // The groups of an intercommunicator need equal totals: the row and the column sums of one matrix.
            group_units.resize(comm.size);
            send_units.resize(comm.peers);
            for (int own = 0; own < comm.size; ++own) {
                for (int other = 0; other < comm.peers; ++other) {
                    if (!comm.is_inter && own != other) continue;
                    const int units = lengths.between(2 * own + comm.side, peer(other));
                    group_units[own] += units;
                    send_units[other] += units;
                }
            }
            receive(group_units[comm.rank], first_ranks(comm.peers, comm.rank));
            break;
        case Pattern::neighbor_allgather:
        case Pattern::neighbor_alltoall: {
            const bool personal = collective.pattern == Pattern::neighbor_alltoall;
            for (int block = 0; block < (personal ? comm.out_degree : 1); ++block)
                send_units.push_back(lengths.of(comm.rank, block));
            for (const Source edge : comm.in_edges) {
                const Source source{edge.rank, personal ? edge.block : 0};
                receive(lengths.of(source.rank, source.block), {source});
                if (source.rank == MPI_PROC_NULL) sources.back().clear();
            }
            // A rank without edges in one direction still passes a count, and its buffer is not used.
            if (send_units.empty()) send_units = {typical_units};
            if (sources.empty()) receive(typical_units, {});
            break;
        }
    }
    if (collective.pattern == Pattern::gather || collective.pattern == Pattern::reduce) {
        sends = meets_root;
        receives = is_root;
    }
}

} // namespace mpi_test
