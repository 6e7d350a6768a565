#!/bin/bash
# Ranks that disagree about a length, or about whether there is a message at all.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

for ranks in 2 5; do
    on_node "$ranks" directed-tests truncation strays
    on_node "$ranks" --mca coll_simx_shared_memory_limit 0 directed-tests truncation strays
done

# Ranks inside a tree pass on what they could not take whole.
trees=()
for collective in bcast gather scatter; do
    trees+=(--mca "coll_simx_${collective}_algorithm" knomial --mca "coll_simx_${collective}_radix" 2)
done
on_node 5 "${trees[@]}" directed-tests too_much_data_in_a_rooted_call
