// Barriers that are an allreduce of one byte: up and down a k-nomial tree, or through the leaders of the groups.
// Cost: that of the allreduce; 2 (P - 1) messages in all.
#include "algorithms/algorithms.h"

namespace simx {
namespace {

Task reduce_one_byte(const Team& team, const Call& call, Algorithm* allreduce) {
    simx_type byte{};
    byte.size = byte.extent = byte.true_extent = 1;
    const simx_op any{nullptr, SIMX_BOR, SIMX_UINT8, true};
    const Scratch token = team.scratch(1);
    *token.as<uint8_t>() = 0;
    const Call reduction{.collective = simx_allreduce,
                         .in = token.data(),
                         .out = token.data(),
                         .bytes = 1,
                         .in_place = true,
                         .reduction = {team.process().kernels, any, byte},
                         .segment = 1,
                         .radix = call.radix};
    co_await allreduce(team, reduction);
}

} // namespace

Task barrier_tree(const Team& team, const Call& call) {
    return reduce_one_byte(team, call, allreduce_tree);
}

Task barrier_leader(const Team& team, const Call& call) {
    return reduce_one_byte(team, call, allreduce_leader);
}

} // namespace simx
