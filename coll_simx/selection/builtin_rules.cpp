// The default choices, in the syntax of a user's rules file. A rule whose algorithm does not apply is passed over, so
// the hierarchical ones serve only where ranks form groups, and the last rule of each collective always applies.
#include "selection/rules.h"

namespace simx {

constexpr std::string_view builtin_rules = R"(
# ---- One node. A few ranks exchange in one step; more follow the caches, NUMA domains and packages, or a tree.
barrier                 nodes=1 ranks=-8                 dissemination
barrier                 nodes=1                          leader
barrier                 nodes=1                          tree

bcast                   nodes=1 ranks=-16                flat
bcast                   nodes=1                          leader
bcast                   nodes=1                          knomial radix=8

gather,scatter          nodes=1 ranks=17- bytes=-256     knomial radix=8
gather,scatter          nodes=1                          flat
gatherv,scatterv        nodes=1 ranks=-64                flat

allgather,allgatherv    nodes=1 ranks=-16                flat
allgather,allgatherv    nodes=1 bytes=-4k                leader
allgather,allgatherv    nodes=1 bytes=-1k                bruck
allgather,allgatherv    nodes=1                          flat

alltoall                nodes=1 ranks=33- bytes=-128     bruck radix=16
alltoall                nodes=1                          direct

reduce                  nodes=1 ranks=-3                 flat
reduce                  nodes=1 ranks=-8 bytes=-32k      flat
reduce                  nodes=1 bytes=-32k               leader
reduce                  nodes=1 bytes=-32k               knomial
reduce                  nodes=1 ranks=-16                scatter_gather
reduce                  nodes=1                          lanes radix=256
reduce                  nodes=1                          scatter_gather

allreduce               nodes=1 ranks=-2                 flat
allreduce               nodes=1 ranks=-8 bytes=-4k       flat
allreduce               nodes=1 bytes=-4k                leader
allreduce               nodes=1 bytes=-4k                tree
allreduce               nodes=1 ranks=-16                slices
allreduce               nodes=1                          lanes radix=256
allreduce               nodes=1 ranks=17- bytes=-256k    circulant radix=8
allreduce               nodes=1                          slices

reduce_scatter,reduce_scatter_block nodes=1 ranks=17- bytes=-1k circulant radix=8
reduce_scatter,reduce_scatter_block nodes=1              flat

scan,exscan             nodes=1 ranks=-2                 flat
scan,exscan             nodes=1 ranks=-8 bytes=-4k       flat

# ---- Several nodes with several ranks.
barrier                                                  leader
bcast                   bytes=-1M                        leader
bcast                                                    lanes
gather,scatter          bytes=-8k                        leader
allgather,allgatherv    bytes=-16k                       leader
alltoall                bytes=-4k                        nodes
reduce,allreduce        bytes=-64k                       leader
reduce,allreduce                                         lanes
reduce_scatter,reduce_scatter_block bytes=-8k            leader
reduce_scatter,reduce_scatter_block                      lanes

# ---- One rank per node, which includes the lanes of the above.
barrier                                                  dissemination

bcast                   bytes=-8k                        knomial
bcast                                                    two_trees

gather,scatter          ranks=9- bytes=-1k               knomial
gather,scatter                                           flat
gatherv,scatterv        ranks=33-                        padded
gatherv,scatterv                                         flat

allgather,allgatherv    bytes=-16k                       bruck
allgather,allgatherv                                     loosely_lr

alltoall                ranks=9- bytes=-512              bruck
alltoall,alltoallv,alltoallw                             direct

reduce                  bytes=8k-                        two_trees
reduce                                                   knomial

allreduce               bytes=-8k                        multiplying
allreduce                                                circulant
allreduce                                                slices
allreduce                                                tree

reduce_scatter,reduce_scatter_block                      circulant
reduce_scatter,reduce_scatter_block bytes=1k-            flat
reduce_scatter,reduce_scatter_block                      tree

scan,exscan             ranks=-64 bytes=1M-              chain
scan,exscan                                              doubling

neighbor_allgather,neighbor_allgatherv,neighbor_alltoall,neighbor_alltoallv,neighbor_alltoallw direct
)";

// All of a collective's algorithms for one rank count group the arithmetic alike: from left to right for a few ranks,
// and in the same runs of up to four for more.
constexpr std::string_view reproducible_rules = R"(
reduce                  ranks=4-16 bytes=32k-            scatter_gather
reduce                  ranks=-16                        flat
reduce                                                   knomial radix=4
allreduce               ranks=3-16 bytes=4k-             slices
allreduce               ranks=-16                        flat
allreduce               bytes=-4k                        multiplying radix=4
allreduce                                                tree radix=4
reduce_scatter,reduce_scatter_block ranks=-16            flat
reduce_scatter,reduce_scatter_block                      tree radix=4
scan,exscan             ranks=3-16 bytes=4k-             chain
scan,exscan             ranks=-16                        flat
scan,exscan                                              doubling
)";

} // namespace simx
