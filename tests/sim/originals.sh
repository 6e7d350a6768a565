#!/bin/bash
# The five algorithms that come from SimGrid send the same messages as its originals, wherever those apply.
# shellcheck source=tests/sim/common.sh
. "$(dirname "$0")/common.sh"

# Each sender's destinations and sizes, in order. In a Paje trace a send is event 15, with the key
# SOURCE_DESTINATION_TAG_SERIAL and the size. Both sides set up with messages that are shorter than any tested here.
sends() {
    awk '$1 == 15 && $8 >= 1000 { split($7, key, "_"); print key[1], key[2], $8 }' "$1" | sort -s -n -k 1,1
}

# same COLLECTIVE ALGORITHM SIZE RANKS [RANKS PER NODE]
same() {
    sim --collectives "$1" --algorithm "$2" --sizes "$3" --ranks "$4" --ranks-per-node "${5:-1}" \
        --selectors ompi --cfg "smpi/$1:$2" --trace trace >table
    sends trace.ompi >original
    sends trace.simx >ours
    if [ ! -s original ] || ! diff original ours; then
        echo "FAIL: $*"
        cat table
        exit 1
    fi
    echo "$*: $(wc -l <ours) equal messages"
}

for ranks in 2 3 7 16; do same allgather loosely_lr 1000 $ranks; done
same allgather loosely_lr 1000 6 2
same allgather loosely_lr 1000 20 4
same allgather loosely_lr 16k 15 5

# The original refuses the counts without a square factor, except those up to 7.
for ranks in 3 4 7 8 9 12 18 25 27 32; do same alltoall 3dmesh 1000 $ranks; done

for ranks in 2 3 5 6 7 8 11 13 14 19 23; do same alltoall rdb 1000 $ranks; done

# The original hands any remainder to another algorithm.
for ranks in 2 3 5 8 13; do same allreduce lr $((ranks * 1000)) $ranks; done
same allreduce lr 3MiB 3

# One segment, and each line of the rule for the segment size.
same bcast ompi_pipeline 1000 5
same bcast ompi_pipeline 200000 2
same bcast ompi_pipeline 200000 4
same bcast ompi_pipeline 1200000 4
same bcast ompi_pipeline 3MiB 8
same bcast ompi_pipeline 1MiB 16
