#include "sim/workload.hpp"

#include <algorithm>

namespace simx::sim {

struct Collective {
    struct Side {
        bool blocks = false, root_only = false;
        simx_shape shape = SIMX_REGULAR;
    };
    simx_collective id;
    Side in, out;
};

namespace {

constexpr Collective::Side unused{.shape = SIMX_UNUSED}, one{}, one_at_root{false, true}, all{true},
    all_at_root{true, true}, counted{true, false, SIMX_COUNTED}, varying{true, false, SIMX_VARYING},
    varying_at_root{true, true, SIMX_VARYING};

constexpr Collective collectives[] = {
    {simx_allgather, one, all},      {simx_allgatherv, one, varying},     {simx_allreduce, one, one},
    {simx_alltoall, all, all},       {simx_alltoallv, varying, varying},  {simx_barrier, unused, unused},
    {simx_bcast, unused, one},       {simx_gather, one, all_at_root},     {simx_gatherv, one, varying_at_root},
    {simx_reduce, one, one_at_root}, {simx_reduce_scatter, counted, one}, {simx_reduce_scatter_block, all, one},
    {simx_scan, one, one},           {simx_scatter, all_at_root, one},    {simx_scatterv, varying_at_root, one},
};

const Collective& entry_of(simx_collective id) {
    return *std::ranges::find(collectives, id, &Collective::id);
}

} // namespace

std::vector<simx_collective> simulated_collectives() {
    std::vector<simx_collective> ids(std::size(collectives));
    std::ranges::transform(collectives, ids.begin(), &Collective::id);
    return ids;
}

bool has_blocks(simx_collective collective) {
    return entry_of(collective).in.blocks || entry_of(collective).out.blocks;
}

Workload::Workload(simx_collective collective, size_t bytes, int rank, int ranks, Buffers& buffers)
    : collective_(entry_of(collective)), count_(int(bytes / sizeof(double))), rank_(rank), ranks_(ranks) {
    for (int block = 0; has_blocks(collective) && block < ranks; ++block) {
        counts_.push_back(count_);
        displacements_.push_back(block * count_);
    }
    const auto part = [&](std::vector<double>& buffer, const Collective::Side& side) {
        if (side.shape == SIMX_UNUSED || (side.root_only && rank != 0)) return std::span<double>();
        const size_t size = size_t(count_) * (side.blocks ? ranks : 1);
        buffer.resize(std::max(buffer.size(), size));
        return std::span(buffer).first(size);
    };
    in_ = part(buffers.in, collective_.in);
    out_ = part(buffers.out, collective_.out);
}

bool Workload::is_bcast_root() const {
    return collective_.id == simx_bcast && rank_ == 0;
}

void Workload::fill() const {
    std::ranges::fill(out_, -1);
    const std::span<double> source = given();
    for (size_t i = 0; i < source.size(); ++i) source[i] = input(rank_, i);
}

simx_call Workload::simx_form() const {
    const auto buffer = [&](std::span<double> data, simx_shape shape) {
        constexpr size_t size = sizeof(double);
        return simx_buffer{data.empty() ? SIMX_UNUSED : shape,
                           data.data(),
                           size_t(count_),
                           {nullptr, size, size, 0, size, SIMX_DENSE, false, {}, {}},
                           {counts_.data(), false},
                           {displacements_.data(), false},
                           nullptr};
    };
    simx_call call{};
    call.collective = collective_.id;
    call.send = buffer(in_, collective_.in.shape);
    call.receive = buffer(out_, collective_.out.shape);
    call.op = {nullptr, SIMX_SUM, SIMX_DOUBLE, true};
    return call;
}

// An error ends the simulation, as MPI's default handler has it.
void Workload::call_mpi(MPI_Op sum) const {
    double *const in = in_.data(), *const out = out_.data();
    const int n = count_, *const counts = counts_.data(), *const starts = displacements_.data();
    MPI_Datatype type = MPI_DOUBLE;
    MPI_Comm world = MPI_COMM_WORLD;
    switch (collective_.id) {
        case simx_allgather: MPI_Allgather(in, n, type, out, n, type, world); break;
        case simx_allgatherv: MPI_Allgatherv(in, n, type, out, counts, starts, type, world); break;
        case simx_allreduce: MPI_Allreduce(in, out, n, type, sum, world); break;
        case simx_alltoall: MPI_Alltoall(in, n, type, out, n, type, world); break;
        case simx_alltoallv: MPI_Alltoallv(in, counts, starts, type, out, counts, starts, type, world); break;
        case simx_bcast: MPI_Bcast(out, n, type, 0, world); break;
        case simx_gather: MPI_Gather(in, n, type, out, n, type, 0, world); break;
        case simx_gatherv: MPI_Gatherv(in, n, type, out, counts, starts, type, 0, world); break;
        case simx_reduce: MPI_Reduce(in, out, n, type, sum, 0, world); break;
        case simx_reduce_scatter: MPI_Reduce_scatter(in, out, counts, type, sum, world); break;
        case simx_reduce_scatter_block: MPI_Reduce_scatter_block(in, out, n, type, sum, world); break;
        case simx_scan: MPI_Scan(in, out, n, type, sum, world); break;
        case simx_scatter: MPI_Scatter(in, n, type, out, n, type, 0, world); break;
        case simx_scatterv: MPI_Scatterv(in, counts, starts, type, out, n, type, 0, world); break;
        default: MPI_Barrier(world);
    }
}

double Workload::sum_of_first(size_t owners, size_t index) const {
    return (input(0, index) + input(owners - 1, index)) * double(owners) / 2;
}

double Workload::expected(size_t index) const {
    const size_t own_block = collective_.in.blocks ? size_t(rank_) * count_ : 0;
    switch (collective_.id) {
        case simx_allreduce:
        case simx_reduce:
        case simx_reduce_scatter:
        case simx_reduce_scatter_block: return sum_of_first(ranks_, own_block + index);
        case simx_scan: return sum_of_first(rank_ + 1, index);
        default:
            return collective_.out.blocks ? input(index / count_, own_block + index % count_)
                                          : input(0, own_block + index);
    }
}

bool Workload::result_is_right() const {
    for (size_t i = 0; i < out_.size(); ++i)
        if (out_[i] != expected(i)) return false;
    return true;
}

} // namespace simx::sim
