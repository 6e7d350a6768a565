#include "algorithms/collectives.h"

#include "selection/rules.h"

namespace simx::collective {
namespace {

// The frame keeps the team and the call alive for the algorithm.
Task run(Team team, Call call) {
    co_await static_cast<const RuledProcess&>(team.process()).rules.choose(team, call).run(team, call);
}

Task start(const Team& team, const Call& call) {
    if (call.bytes == 0 && call.collective != simx_barrier) return {};
    return team.size() == 1 ? alone(team, call) : run(team, call);
}

size_t mean_size(const Team& team, const Blocks& blocks) {
    return divide_up<size_t>(blocks.whole().size(), team.size());
}

} // namespace

Task barrier(const Team& team) {
    return start(team, {.collective = simx_barrier});
}

Task bcast(const Team& team, const Data& data, int root) {
    return start(team, {.collective = simx_bcast, .out = data, .bytes = data.size(), .root = root});
}

Task gather(const Team& team, const Data& in, const Blocks& out, int root) {
    return start(team, {.collective = simx_gather, .in = in, .out = out, .bytes = mean_size(team, out), .root = root});
}

Task scatter(const Team& team, const Blocks& in, const Data& out, int root) {
    return start(team, {.collective = simx_scatter,
                        .in = in,
                        .out = out,
                        .bytes = mean_size(team, in),
                        .root = root,
                        .in_place = team.rank() == root && out.starts_with(in[root])});
}

Task allgather(const Team& team, const Data& in, const Blocks& out) {
    return start(team, {.collective = simx_allgather, .in = in, .out = out, .bytes = mean_size(team, out)});
}

Task alltoall_in_place(const Team& team, const Blocks& blocks) {
    return start(
        team,
        {.collective = simx_alltoall, .in = blocks, .out = blocks, .bytes = mean_size(team, blocks), .in_place = true});
}

Task reduce(const Team& team, const Data& in, const Data& out, const Reduction& reduction, int root) {
    return start(
        team,
        {.collective = simx_reduce, .in = in, .out = out, .bytes = in.size(), .root = root, .reduction = reduction});
}

Task allreduce(const Team& team, const Data& in, const Data& out, const Reduction& reduction) {
    return start(team, {.collective = simx_allreduce,
                        .in = in,
                        .out = out,
                        .bytes = in.size(),
                        .in_place = out.starts_with(in),
                        .reduction = reduction});
}

Task reduce_scatter(const Team& team, const Blocks& in, const Data& out, const Reduction& reduction) {
    return start(team, {.collective = simx_reduce_scatter,
                        .in = in,
                        .out = out,
                        .bytes = mean_size(team, in),
                        .reduction = reduction});
}

} // namespace simx::collective
