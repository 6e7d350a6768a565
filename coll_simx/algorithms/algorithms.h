// Every algorithm is a coroutine of one signature. The registry says what each is called and when it applies.
//
// The costs in the algorithms' headings count messages (a), bytes (b) and reduced bytes (g) on the critical path, for
// P ranks, a vector of n bytes or blocks of m, radix k, and N nodes of c ranks.
#pragma once

#include "algorithms/collectives.h"

namespace simx {

// A rank's view of a call. With MPI_IN_PLACE, `in` is the matching part of `out`. Where a buffer matters only at the
// root, the others have its sizes if the collective is regular, and nothing otherwise.
struct Call {
    simx_collective collective;
    Blocks in = {}, out = {}; // bcast has only `out`
    size_t bytes = 0;         // of the vector or the mean block, if all ranks know that
    int root = 0;
    bool in_place = false;
    Reduction reduction = {};
    const simx_neighbors* neighbors = nullptr;
    int remote_size = 0;

    size_t segment = 0;
    int radix = 0;
};

using Algorithm = Task(const Team& team, const Call& call);

// The most scratch that an algorithm spends on whole blocks at once.
inline constexpr size_t staging_limit = 4 * MiB;
// The most peers that an algorithm has transfers with at once, unless a user's radix or topology asks for more.
inline constexpr int widest_window = 64;

// Any collective on one rank: the own block, if there is one, goes from the input to the output.
inline Task alone(const Team& team, const Call& call) {
    return call.collective == simx_exscan ? Task() : team.copy(call.out[0], call.in[0]);
}

Algorithm barrier_dissemination, barrier_tree, barrier_leader;
Algorithm bcast_flat, bcast_knomial, bcast_postal, bcast_kary, bcast_ompi_pipeline, bcast_two_trees,
    bcast_scatter_allgather, bcast_leader, bcast_lanes;
Algorithm gather_flat, gather_knomial, gather_leader, gatherv_padded;
Algorithm scatter_flat, scatter_knomial, scatter_leader, scatterv_padded;
Algorithm allgather_flat, allgather_bruck, allgather_multiplying, allgather_loosely_lr, allgather_leader,
    allgather_locality;
Algorithm alltoall_direct, alltoall_bruck, alltoall_mesh, alltoall_3dmesh, alltoall_rdb, alltoall_nodes,
    alltoallv_padded;
Algorithm reduce_flat, reduce_knomial, reduce_two_trees, reduce_scatter_gather, reduce_leader, reduce_lanes;
Algorithm allreduce_flat, allreduce_multiplying, allreduce_tree, allreduce_slices, allreduce_circulant, allreduce_lr,
    allreduce_leader, allreduce_lanes, allreduce_star;
Algorithm reduce_scatter_flat, reduce_scatter_multiplying, reduce_scatter_circulant, reduce_scatter_tree,
    reduce_scatter_leader, reduce_scatter_lanes;
Algorithm scan_flat, scan_doubling, scan_chain;
Algorithm neighbor_direct;
Algorithm between_groups;
Algorithm reduce_huge_elements;

// Runs a reduction's algorithm with one workspace for all of its steps.
Task with_workspace(const Team& team, Call call, Algorithm* algorithm);

} // namespace simx
