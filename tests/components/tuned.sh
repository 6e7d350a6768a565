#!/bin/bash
# What a site has set in tuned stays in force, as far as tuned itself follows it.
# shellcheck source=tests/components/common.sh
source "${top_srcdir:?}/tests/components/common.sh"

calls=({allreduce,iallreduce,bcast,scan}:64)
export OMPI_MCA_coll_tuned_allreduce_algorithm=ring OMPI_MCA_coll_tuned_scan_algorithm=1
export OMPI_MCA_coll_tuned_dynamic_rules_filename=$TMPDIR/tuned.rules
# One collective, bcast. From two ranks and no bytes up it has algorithm 6.
printf '%s\n' 1 7 1 2 1 '0 6 0 0' >"$TMPDIR/tuned.rules"

on_node 2 listed-calls "${calls[@]}"
expect_lines 0 '^left to'

export OMPI_MCA_coll_tuned_use_dynamic_rules=1
on_node 2 --mca coll_simx_verbose 1 listed-calls "${calls[@]}"
expect_output '^left to tuned \(coll_tuned_allreduce_algorithm\): allreduce$'
expect_output '^left to tuned \(coll_tuned_scan_algorithm\): scan$'
expect_output '^left to tuned \(coll_tuned_dynamic_rules_filename\): bcast$'
expect_lines 1 '^simx: version .*; left to tuned \(coll_tuned_allreduce_algorithm\): allreduce;'
expect_served allreduce 1
expect_served bcast 0
expect_served scan 0

# Each of these names a collective.
echo 'allreduce bytes=1M- lr' >"$rules"
on_node 2 --mca coll_simx_rules_file "$rules" --mca coll_simx_bcast_radix 2 --mca coll_simx_scan_algorithm chain \
    listed-calls "${calls[@]}"
expect_lines 0 '^left to'
expect_served allreduce 2
on_node 2 --mca coll_simx_reproducible 1 listed-calls "${calls[@]}"
expect_lines 1 '^left to'
expect_served bcast 0

OMPI_MCA_coll=^tuned on_node 2 listed-calls "${calls[@]}"
expect_lines 0 '^left to'

for odd in use_dynamic_rules=0 scan_algorithm=0 "dynamic_rules_filename=$TMPDIR/missing"; do
    expect_stop '^simx: ranks 0 and 1 differ in coll_tuned_use_dynamic_rules, what tuned forces, or having its' \
        only_on_rank_1 "OMPI_MCA_coll_tuned_$odd" listed-calls "${calls[@]}"
done

# tuned ignores a file whose first rule does not start at no bytes.
printf '%s\n' 1 7 1 2 1 '8 6 0 0' >"$TMPDIR/ignored.rules"
ignored=OMPI_MCA_coll_tuned_dynamic_rules_filename=$TMPDIR/ignored.rules
on_node 2 env "$ignored" listed-calls "${calls[@]}"
expect_served bcast 1
expect_stop '^simx: bcast would go to tuned on rank 0 and to simx on rank 1;' \
    only_on_rank_1 "$ignored" listed-calls "${calls[@]}"
