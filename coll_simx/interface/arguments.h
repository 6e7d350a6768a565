// Turns a host's description of a call into the form that algorithms take.
#pragma once

#include "selection/registry.h"

namespace simx {

namespace arguments {

inline Data single(simx_buffer& buffer) {
    return buffer.shape == SIMX_UNUSED ? Data() : Data(buffer.base, 0, buffer.count, buffer.type);
}

inline Blocks blocks(simx_buffer& buffer, int count) {
    if (buffer.shape == SIMX_UNUSED) return {};
    if (buffer.shape != SIMX_REGULAR) return Blocks(buffer);
    return {Data(buffer.base, 0, buffer.count * count, buffer.type), buffer.count * buffer.type.size};
}

// The side of a gather or scatter that has all blocks, and the side that has the own one.
inline void rooted(simx_call& given, const simx_group& group, simx_buffer& all, simx_buffer& own, Call& call,
                   Blocks& all_blocks, Blocks& own_block) {
    all_blocks = blocks(all, group.remote_size ? group.remote_size : group.size);
    own_block = given.in_place ? all_blocks[group.rank] : single(own);
    if (!simx_has(given.collective, SIMX_COMMON_SIZE)) return;
    call.bytes = all.shape == SIMX_UNUSED ? own_block.whole().size() : all_blocks[0].size();
    if (all.shape == SIMX_UNUSED) all_blocks = {Data(nullptr, call.bytes * group.size), call.bytes};
}

inline void reduce_scatter(simx_call& given, const simx_group& group, Call& call, std::vector<size_t>& offsets) {
    simx_buffer& input = given.in_place ? given.receive : given.send;
    if (input.shape == SIMX_REGULAR) {
        call.in = blocks(input, group.size);
    } else {
        offsets.resize(group.size + 1);
        size_t* const starts = offsets.data();
        size_t count = starts[0] = 0;
        for (int rank = 0; rank < group.size; ++rank) {
            count += simx_number(&input.counts, rank);
            starts[rank + 1] = count * input.type.size;
        }
        call.in = {Data(input.base, 0, count, input.type), starts};
    }
    const size_t own = input.shape == SIMX_REGULAR ? input.count : simx_number(&input.counts, group.rank);
    call.out = Data(given.receive.base, 0, own, given.receive.type);
    call.bytes = divide_up<size_t>(call.in.whole().size(), group.size);
}

} // namespace arguments

// `offsets` gets what the call needs beyond `given`. Both must outlive it.
inline Call interpret(simx_call& given, const simx_group& group, const Kernels& kernels, std::vector<size_t>& offsets) {
    using namespace arguments;
    Call call; // NOLINT: member by member, because clearing the whole takes longer than a short call
    call.collective = given.collective;
    call.root = given.root;
    call.in_place = given.in_place;
    call.remote_size = group.remote_size;
    const int peers = group.remote_size ? group.remote_size : group.size;
    const auto reduction = [&] {
        simx_type& type = (given.send.shape == SIMX_UNUSED ? given.receive : given.send).type;
        return Reduction(kernels, given.op, type);
    };
    switch (given.collective) {
        case simx_barrier: break;
        case simx_bcast:
            call.out = single(given.receive);
            call.bytes = call.out.whole().size();
            break;
        case simx_allreduce:
        case simx_reduce:
        case simx_scan:
        case simx_exscan:
            call.out = single(given.receive);
            call.in = single(given.in_place ? given.receive : given.send);
            call.bytes = std::max(call.in.whole().size(), call.out.whole().size());
            call.reduction = reduction();
            break;
        case simx_reduce_scatter:
        case simx_reduce_scatter_block:
            reduce_scatter(given, group, call, offsets);
            call.reduction = reduction();
            break;
        case simx_gather:
        case simx_gatherv: rooted(given, group, given.receive, given.send, call, call.out, call.in); break;
        case simx_scatter:
        case simx_scatterv: rooted(given, group, given.send, given.receive, call, call.in, call.out); break;
        case simx_allgather:
        case simx_allgatherv:
            call.out = blocks(given.receive, peers);
            call.in = given.in_place ? call.out[group.rank] : single(given.send);
            if (given.collective == simx_allgather) {
                call.bytes = call.out[0].size();
                break;
            }
            for (int peer = 0; peer < peers; ++peer) call.bytes += simx_number(&given.receive.counts, peer);
            call.bytes = divide_up<size_t>(call.bytes * given.receive.type.size, peers);
            break;
        case simx_alltoall:
        case simx_alltoallv:
        case simx_alltoallw:
            call.out = blocks(given.receive, peers);
            call.in = blocks(given.in_place ? given.receive : given.send, peers);
            if (given.collective == simx_alltoall) call.bytes = call.out[0].size();
            break;
        default:
            call.neighbors = given.neighbors;
            call.out = blocks(given.receive, given.neighbors->source_count);
            call.in = simx_has(given.collective, SIMX_ONE_INPUT)
                          ? single(given.send)
                          : blocks(given.send, given.neighbors->destination_count);
    }
    return call;
}

} // namespace simx
