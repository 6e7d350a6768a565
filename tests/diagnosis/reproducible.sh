#!/bin/bash
# coll_simx_reproducible gives the same bits whatever the form, count, position and tuning.
# shellcheck source=tests/diagnosis/common.sh
source "${top_srcdir:?}/tests/diagnosis/common.sh"

lr='--mca coll_simx_allreduce_algorithm lr'
# shellcheck disable=SC2086
expect_stop 'expected the same bits throughout allreduce' on_node 5 $lr scenario sums

printf 'reduce two_trees\nscan,exscan doubling\nreduce_scatter_block circulant\n' >"$rules"
expect_same_sums 5 "on_node 5 $lr --mca coll_simx_rules_file $rules --mca coll_simx_shared_memory_limit 0" \
    "on_node 5 --mca coll_simx_report 1 --mca coll_simx_allreduce_segment_size 1000 --mca coll_simx_reduce_radix 2"
expect_output '^shared memory: in use'
expect_output '^allreduce .* reproducible$'
