#include "selection/registry.h"

namespace simx {
namespace {

#define SIMX_BIT(name, facts) constexpr uint32_t name = 1U << simx_##name;
SIMX_COLLECTIVES(SIMX_BIT)
constexpr uint32_t allgathers = allgather | allgatherv, reduce_scatters = reduce_scatter | reduce_scatter_block,
                   scans = scan | exscan,
                   neighborhoods = neighbor_allgather | neighbor_allgatherv | neighbor_alltoall | neighbor_alltoallv |
                                   neighbor_alltoallw;

// On a node a segment is what fits a cell, so that it can be reduced straight from shared memory.
constexpr SegmentSize automatic{0, 0}, piece{short_fragment, 256 * KiB}, stage{256 * KiB, 256 * KiB},
    window{staging_limit / 4, staging_limit}, slot{64, 64};
constexpr std::nullopt_t none = std::nullopt;
constexpr unsigned ordered_hierarchy = hierarchy | groups_in_order,
                   balanced_hierarchy = ordered_hierarchy | similar_groups;

// clang-format off
constexpr Entry entries[] = {
    // collectives    name                 coroutine                   needs                     segment    radix
    {barrier,         "dissemination",     barrier_dissemination,      0,                        none,      8},
    {barrier,         "tree",              barrier_tree,               0,                        none,      8},
    {barrier,         "leader",            barrier_leader,             hierarchy},

    {bcast,           "flat",              bcast_flat,                 hundreds_of_ranks},
    {bcast,           "knomial",           bcast_knomial,              0,                        piece,     4},
    {bcast,           "postal",            bcast_postal,               0,                        piece,     4},
    {bcast,           "kary",              bcast_kary,                 0,                        piece,     6},
    {bcast,           "ompi_pipeline",     bcast_ompi_pipeline,        0,                        automatic, 1},
    {bcast,           "two_trees",         bcast_two_trees,            0,                        piece},
    {bcast,           "scatter_allgather", bcast_scatter_allgather,    0,                        window,    4},
    {bcast,           "leader",            bcast_leader,               hierarchy,                stage},
    {bcast,           "lanes",             bcast_lanes,                hierarchy,                window,    8},

    {gather|gatherv,  "flat",              gather_flat},
    {gather,          "knomial",           gather_knomial,             short_blocks,             none,      4},
    {gather,          "leader",            gather_leader,              short_blocks | hierarchy},
    {gatherv,         "padded",            gatherv_padded,             0,                        slot},

    {scatter|scatterv, "flat",             scatter_flat},
    {scatter,         "knomial",           scatter_knomial,            short_blocks,             none,      4},
    {scatter,         "leader",            scatter_leader,             short_blocks | hierarchy},
    {scatterv,        "padded",            scatterv_padded,            0,                        slot},

    {allgathers,      "flat",              allgather_flat,             hundreds_of_ranks},
    {allgather,       "bruck",             allgather_bruck,            0,                        none,      4},
    {allgatherv,      "bruck",             allgather_bruck,            short_blocks,             none,      4},
    {allgathers,      "loosely_lr",        allgather_loosely_lr},
    {allgathers,      "leader",            allgather_leader,           short_blocks | hierarchy},
    {allgathers,      "locality",          allgather_locality,         short_blocks | hierarchy, none,      8},
    {allgathers,      "multiplying",       allgather_multiplying,      short_blocks,             none,      4},

    {alltoall|alltoallv|alltoallw, "direct", alltoall_direct,          0,                        automatic, 16},
    {alltoall,        "bruck",             alltoall_bruck,             0,                        automatic, 4},
    {alltoall,        "mesh",              alltoall_mesh,              0,                        automatic, 8},
    {alltoall,        "3dmesh",            alltoall_3dmesh,            thousands_of_ranks,       automatic},
    {alltoall,        "rdb",               alltoall_rdb,               thousands_of_ranks,       automatic},
    {alltoall,        "nodes",             alltoall_nodes,             hierarchy,                automatic},
    {alltoallv|alltoallw, "padded",        alltoallv_padded,           0,                        slot,      16},

    {reduce,          "flat",              reduce_flat,                0,                        piece},
    {reduce,          "knomial",           reduce_knomial,             0,                        piece,     4},
    {reduce,          "two_trees",         reduce_two_trees,           commutative,              piece},
    {reduce,          "scatter_gather",    reduce_scatter_gather,      0,                        piece},
    {reduce,          "leader",            reduce_leader,              ordered_hierarchy,        stage},
    {reduce,          "lanes",             reduce_lanes,               balanced_hierarchy,       window,    8},

    {allreduce,       "flat",              allreduce_flat,             hundreds_of_ranks,        piece},
    {allreduce,       "multiplying",       allreduce_multiplying,      0,                        piece,     4},
    {allreduce,       "tree",              allreduce_tree,             0,                        piece,     4},
    {allreduce,       "slices",            allreduce_slices,           hundreds_of_ranks,        piece},
    {allreduce,       "circulant",         allreduce_circulant,        commutative,              window,    2},
    {allreduce,       "lr",                allreduce_lr,               commutative,              automatic},
    {allreduce,       "leader",            allreduce_leader,           ordered_hierarchy,        stage},
    {allreduce,       "lanes",             allreduce_lanes,            balanced_hierarchy,       window,    8},
    {allreduce,       "star",              allreduce_star,             hundreds_of_ranks,        piece},

    {reduce_scatters, "flat",              reduce_scatter_flat,        hundreds_of_ranks,        piece},
    {reduce_scatters, "multiplying",       reduce_scatter_multiplying, 0,                        piece,     4},
    {reduce_scatters, "circulant",         reduce_scatter_circulant,   commutative,              window,    2},
    {reduce_scatters, "tree",              reduce_scatter_tree,        0,                        window,    4},
    {reduce_scatters, "leader",            reduce_scatter_leader,      ordered_hierarchy,        stage},
    {reduce_scatters, "lanes",             reduce_scatter_lanes,       ordered_hierarchy,        window,    8},

    {scans,           "flat",              scan_flat,                  hundreds_of_ranks,        piece},
    {scans,           "doubling",          scan_doubling,              0,                        piece},
    {scans,           "chain",             scan_chain,                 0,                        piece},

    {neighborhoods,   "direct",            neighbor_direct},
};
// clang-format on

bool is_among(uint32_t collectives, simx_collective collective) {
    return (collectives >> collective & 1) != 0;
}

} // namespace

constexpr Entry alone_entry{0, "alone", alone}, intercommunicator_entry{0, "between_groups", between_groups},
    huge_elements_entry{0, "huge_elements", reduce_huge_elements};

unsigned unmet_needs(const Team& team, const Call& call) {
    unsigned unmet = 0;
    if (!call.reduction.commutes()) unmet |= commutative | (team.groups().in_rank_order() ? 0U : groups_in_order);
    if (!team.has_hierarchy()) unmet |= hierarchy;
    if (team.on_one_node() && 2 * team.groups().largest() > 3 * team.groups().smallest()) unmet |= similar_groups;
    if (team.size() > 256) unmet |= hundreds_of_ranks;
    if (team.size() > 4000) unmet |= thousands_of_ranks;
    if (call.bytes * team.size() > staging_limit) unmet |= short_blocks;
    return unmet;
}

const char* explain(unsigned unmet) {
    constexpr const char* obstacles[] = {"the operation does not commute",
                                         "the ranks do not form several groups",
                                         "the operation does not commute and the groups are not in rank order",
                                         "there are more than 256 ranks",
                                         "there are more than 4000 ranks",
                                         "the blocks exceed 4 MiB in all",
                                         "the groups within the node differ too much in size"};
    return obstacles[std::countr_zero(unmet)];
}

const Entry* algorithm_at(simx_collective collective, int index) {
    for (const Entry& entry : entries)
        if (is_among(entry.collectives, collective) && index-- == 0) return &entry;
    return nullptr;
}

const Entry* algorithm_named(simx_collective collective, std::string_view name) {
    for (const Entry& entry : entries)
        if (is_among(entry.collectives, collective) && entry.name == name) return &entry;
    return nullptr;
}

} // namespace simx

const char* simx_collective_name(simx_collective collective) {
#define SIMX_NAME(name, facts) #name,
    constexpr const char* names[] = {SIMX_COLLECTIVES(SIMX_NAME)};
    return names[collective];
}

const char* simx_algorithm_name(simx_collective collective, int algorithm) {
    const simx::Entry* entry = simx::algorithm_at(collective, algorithm - 1);
    return entry ? entry->name : nullptr;
}

bool simx_algorithm_has_segment_size(simx_collective collective, int algorithm) {
    return simx::algorithm_at(collective, algorithm - 1)->segment.has_value();
}

bool simx_algorithm_has_radix(simx_collective collective, int algorithm) {
    return simx::algorithm_at(collective, algorithm - 1)->radix.has_value();
}
