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

allreduce               nodes=1 ranks=-2 bytes=-32k      flat
allreduce               nodes=1 ranks=-8 bytes=-4k       flat
allreduce               nodes=1 bytes=-4k                leader
allreduce               nodes=1 bytes=-4k                tree
allreduce               nodes=1 ranks=-8                 slices segment=128k
allreduce               nodes=1 ranks=-16                slices
allreduce               nodes=1                          lanes radix=256
allreduce               nodes=1 ranks=17- bytes=-256k    circulant radix=8
allreduce               nodes=1                          slices

reduce_scatter,reduce_scatter_block nodes=1 ranks=17- bytes=-1k circulant radix=8
reduce_scatter,reduce_scatter_block nodes=1 ranks=-8     flat segment=128k
reduce_scatter,reduce_scatter_block nodes=1              flat

scan,exscan             nodes=1 ranks=-2                 flat
scan,exscan             nodes=1 ranks=-8 bytes=-4k       flat

# ---- Several nodes whose ranks share processors. Nothing overlaps there, so the least work in all wins: few messages,
# each within TCP's eager limit.
barrier                 crowded=yes per_node=1           dissemination radix=2
bcast                   crowded=yes                      leader segment=60k
bcast                   crowded=yes                      knomial segment=60k
reduce                  crowded=yes                      leader segment=240k
reduce                  crowded=yes                      knomial segment=60k
allreduce,allgather,allgatherv crowded=yes ranks=4 nodes=3 bytes=-16k multiplying radix=2
allreduce               crowded=yes bytes=-60k           leader
allreduce               crowded=yes                      lanes segment=480k
allreduce               crowded=yes per_node=1 nodes=2   multiplying segment=60k
allreduce               crowded=yes per_node=1 nodes=3 bytes=-120k star segment=60k
allreduce               crowded=yes per_node=1 nodes=4 bytes=-8k tree radix=2
allreduce               crowded=yes bytes=-60k           multiplying radix=2
allreduce               crowded=yes nodes=3              circulant radix=4 segment=180k
allreduce               crowded=yes                      circulant radix=4 segment=240k
allgather,allgatherv    crowded=yes per_node=1 bytes=-16k multiplying radix=2
alltoall                crowded=yes per_node=1 nodes=4- bytes=-8k bruck radix=2
alltoall                crowded=yes bytes=-16k           nodes
alltoall                crowded=yes                      direct segment=60k

# ---- Five or more nodes with several ranks, from simulation.
bcast                   nodes=5- bytes=-128k             leader
bcast                   nodes=5-                         lanes
allgather,allgatherv    nodes=5- bytes=-2k               leader
allgather,allgatherv    nodes=5- bytes=-16k              locality
alltoall                nodes=5- ranks=-64 per_node=2-4 bytes=256-1k 3dmesh
alltoall                nodes=5- bytes=-2k               nodes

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

# ---- One rank per node, which includes the lanes of the above. From simulation, on a fat tree and on a slow network:
# on both, about five sends fit into one latency, and a message costs as much as 2 to 5 KiB.
barrier                 ranks=-8                         dissemination
barrier                                                  dissemination radix=5

bcast                   ranks=-2                         knomial segment=4M
bcast                   ranks=-64 bytes=-2k              postal
bcast                   bytes=-2k                        postal radix=5
bcast                   ranks=-32 bytes=-8k              postal radix=3
bcast                   bytes=-8k                        kary
bcast                   ranks=-4 bytes=-24k              postal
bcast                   ranks=4- bytes=-128k             scatter_allgather radix=10
bcast                   ranks=17-256 bytes=-384k         two_trees segment=4k
bcast                   ranks=257- bytes=-512k           scatter_allgather radix=10
bcast                   bytes=-1M                        two_trees segment=16k
bcast                   ranks=5- bytes=-4M               two_trees segment=12k
bcast                                                    two_trees segment=64k

gather                  ranks=9- bytes=-8k               knomial radix=8
scatter                 ranks=9- bytes=-2k               knomial radix=8
gather,scatter                                           flat
gatherv,scatterv        ranks=33-                        padded
gatherv,scatterv                                         flat

allgather,allgatherv    per_node=2-                      loosely_lr
allgather,allgatherv    ranks=-8                         bruck radix=8
allgather,allgatherv    ranks=65- bytes=-256             multiplying radix=8
allgather,allgatherv    bytes=-256                       bruck radix=5
allgather,allgatherv    ranks=65- bytes=-1k              bruck radix=5
allgather,allgatherv    bytes=-16k                       bruck radix=10
allgather,allgatherv    ranks=-48 bytes=-256k            bruck radix=2
allgather,allgatherv    bytes=-64k                       bruck radix=10
allgather,allgatherv                                     loosely_lr

alltoall                ranks=9- bytes=-128              bruck radix=5
alltoall                ranks=9-16 bytes=-1k             bruck
alltoall                ranks=17- bytes=-2k              bruck radix=12
alltoall                per_node=1 ranks=65-             direct radix=64
alltoall                per_node=1 bytes=8k-             direct radix=32
alltoall,alltoallv,alltoallw                             direct

reduce                  ranks=-2                         knomial
reduce                  bytes=-512                       knomial radix=8
reduce                  bytes=-48k                       knomial
reduce                  ranks=4- bytes=-512k             scatter_gather
reduce                  bytes=-4M                        two_trees segment=16k
reduce                                                   two_trees segment=64k
reduce                  ranks=-256                       scatter_gather
reduce                                                   knomial

allreduce               ranks=-2 bytes=-64k              multiplying
allreduce               ranks=-8 bytes=-4k               multiplying radix=8
allreduce               ranks=26-36 bytes=-4k            multiplying
allreduce               ranks=-64 bytes=-1k              multiplying radix=8
allreduce               bytes=-4k                        multiplying radix=5
allreduce               bytes=-12k                       multiplying
allreduce               ranks=65- bytes=-64k             circulant radix=5
allreduce               bytes=-1M                        circulant radix=10
allreduce               ranks=65-                        circulant radix=10
allreduce                                                circulant
allreduce                                                slices
allreduce                                                tree

reduce_scatter,reduce_scatter_block ranks=9- bytes=-256  circulant radix=5
reduce_scatter,reduce_scatter_block bytes=-16k           circulant radix=8
reduce_scatter,reduce_scatter_block                      circulant
reduce_scatter,reduce_scatter_block ranks=9-64 bytes=-64 multiplying
reduce_scatter,reduce_scatter_block ranks=-16            flat
reduce_scatter,reduce_scatter_block bytes=1k-            flat
reduce_scatter,reduce_scatter_block                      tree

scan,exscan             nodes=2- ranks=3-8 bytes=64k-    chain segment=32k
scan,exscan             nodes=2- ranks=3-32 bytes=256k-  chain segment=32k
scan,exscan             nodes=2- ranks=3-256 bytes=1M-   chain segment=32k
scan,exscan             ranks=-64 bytes=1M-              chain
scan,exscan                                              doubling

neighbor_allgather,neighbor_allgatherv,neighbor_alltoall,neighbor_alltoallv,neighbor_alltoallw direct
)";

// These come first for nonblocking and persistent calls on one node whose ranks share processors. Such calls come in
// numbers, so the least work in all wins. A blocking call's algorithm combines in rank order too, and so gives the same
// bits.
constexpr std::string_view rules_for_shared_cores = R"(
allreduce               nodes=1 ranks=4-8 bytes=-128k    star
)";

// These come first for more than eight ranks of one node that have a processor each. There the steps that depend on
// each other count, and not the work in all: each level of a hierarchy costs a short call about 2,000 instructions, and
// a long one another copy. They come from simx-sim's model of a node.
constexpr std::string_view rules_for_many_cores = R"(
barrier                 nodes=1 ranks=9-                 dissemination radix=5
bcast                   nodes=1 ranks=9-16 bytes=129-256 kary radix=4
bcast                   nodes=1 ranks=17- bytes=-256     kary radix=6
bcast                   nodes=1 ranks=17-128 bytes=16k-2M flat
gather                  nodes=1 ranks=17- bytes=-1k      knomial radix=8
allgather,allgatherv    nodes=1 ranks=9- bytes=-128      bruck radix=4
allgather,allgatherv    nodes=1 ranks=17- bytes=-2k      multiplying radix=4
allgather,allgatherv    nodes=1 ranks=17-                flat
alltoall                nodes=1 ranks=65- bytes=-256     bruck radix=16
reduce                  nodes=1 ranks=9- bytes=-256      knomial radix=4
allreduce               nodes=1 ranks=9- bytes=-64       multiplying radix=4
allreduce               nodes=1 ranks=9- bytes=-2k       multiplying radix=2
allreduce               nodes=1 ranks=65- bytes=1536k-3M lr
)";

// These come first for a call that moves blocks of 4 KiB or more where there are devices, and for its steps. They keep
// the data out of scratch, and no message is so short that a device would stage it. Host buffers follow them too, so
// among more than a few nodes a bcast is still cut, though more coarsely.
constexpr std::string_view device_rules = R"(
bcast                   nodes=1 ranks=-16                flat
bcast                   nodes=2- bytes=4M-               lanes segment=32M
bcast                                                    leader segment=1M
bcast                   nodes=1                          knomial radix=8 segment=1M
bcast                   ranks=-2                         knomial segment=64M
bcast                   ranks=-4 bytes=-256k             postal radix=3
bcast                   ranks=-4                         scatter_allgather segment=16M
bcast                   bytes=32M-                       two_trees segment=512k
bcast                   bytes=8M-                        two_trees segment=128k
bcast                   bytes=2M-                        two_trees segment=64k
bcast                   ranks=-8 bytes=32k-              scatter_allgather radix=10
bcast                   ranks=-16 bytes=64k-             scatter_allgather radix=10
bcast                   ranks=-32 bytes=128k-            scatter_allgather radix=10
bcast                   ranks=-64 bytes=256k-            scatter_allgather radix=10
bcast                   bytes=512k-                      two_trees segment=16k
bcast                   bytes=32k-                       two_trees segment=8k
bcast                   ranks=-32                        postal radix=3
bcast                                                    kary

gather,scatter                                           flat

allgather,allgatherv    nodes=1                          flat
allgather,allgatherv    per_node=1 ranks=-16             flat
allgather,allgatherv    nodes=-16                        loosely_lr

alltoall                per_node=1 ranks=65-             direct radix=64
alltoall                per_node=1                       direct radix=32
alltoall                                                 direct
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
