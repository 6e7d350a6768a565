#!/bin/bash
# Rules that say none.
# shellcheck source=tests/components/common.sh
source "${top_srcdir:?}/tests/components/common.sh"

printf '%s\n' 'allreduce bytes=64 lr' 'allreduce bytes=-1k none' 'bcast ranks=3- none' >"$rules"
calls=({allreduce,iallreduce,allreduce_init}:{64,1024,1028} {bcast,ibcast}:8)

# The first rule that fits decides, in each form that the component has.
above_vendor on_node 3 --mca coll_simx_report_file "$TMPDIR/json" listed-calls "${calls[@]}" allreduce:0 iminimum:4
expect_output '^vendor: allreduce=1 iallreduce=2 allreduce_init=1 bcast=1 leaked=0$'
expect_output "^left to vendor \\($rules:2\\): allreduce, iallreduce, allreduce_init; 4 calls$"
expect_output "^left to vendor \\($rules:3\\): bcast; 1 call$"
expect_served allreduce 6
expect_served bcast 1
jq --exit-status --arg reason "$rules:2" '.other_components[0] == {component: "vendor", relation: "left to",
    reason: $reason, collectives: ["allreduce", "iallreduce", "allreduce_init"], calls: 4}' "$TMPDIR/json"

# Open MPI's own iallreduce calls stay, and each communicator is judged by its own size.
above_vendor on_node 4 listed-calls idup allreduce:8 bcast:8 pair allreduce:8 bcast:8
expect_output '^vendor: allreduce=2 iallreduce=0 allreduce_init=0 bcast=1 leaked=0$'

# Nothing goes to libnbc, nor where there is no function at all.
on_node 3 --mca coll_simx_rules_file "$rules" listed-calls "${calls[@]}"
expect_output "^left to tuned \\($rules:2\\): allreduce; 1 call$"
expect_served allreduce 8
if ! is_open_mpi 6; then # which needs basic for MPIX_Comm_agree
    OMPI_MCA_coll=simx on_node 3 --mca coll_simx_rules_file "$rules" --mca coll_simx_scan_algorithm none \
        listed-calls "${calls[@]}" scan:8
    expect_served allreduce 9
    expect_lines 0 '^left to'
fi

# A forced algorithm and reproducibility come first.
above_vendor on_node 3 --mca coll_simx_reproducible 1 --mca coll_simx_bcast_algorithm flat listed-calls "${calls[@]}"
expect_output '^vendor: allreduce=0 iallreduce=0 allreduce_init=0 bcast=0 '

# The check sees a blocking call before it is left, even if the ranks would part ways over it.
above_vendor on_node 3 --mca coll_simx_check 1 listed-calls "${calls[@]}"
expect_output '^vendor: allreduce=1 iallreduce=0 allreduce_init=0 bcast=1 '
# shellcheck disable=SC2016
expect_stop '^simx: call 1 on MPI_COMM_WORLD: rank 0 is in allreduce of 8 bytes, rank 1 is in allreduce of 2048' \
    above_vendor on_node 2 --mca coll_simx_check 1 sh -c 'exec listed-calls allreduce:$((8 << 8 * OMPI_COMM_WORLD_RANK))'

expect_stop '^simx: allreduce would go to vendor on rank 0 and to tuned on rank 1;' \
    above_vendor only_on_rank_1 OMPI_MCA_coll_vendor_priority=-1 listed-calls allreduce:8

# Some of these go to basic, whose algorithms make calls of their own.
cat >"$rules" <<END
allgather,allgatherv,allreduce,alltoall,bcast,gather,scan,scatter bytes=16-8k none
alltoallv,alltoallw,barrier,gatherv,scatterv ranks=3- none
neighbor_allgather,neighbor_allgatherv ranks=3- none
END
OMPI_MCA_coll=simx,basic makes_varied_calls on_node 3 --mca coll_simx_rules_file "$rules"
expect_lines 3 '^left to basic'

echo 'allreduce bytes=-1k none radix=4' >"$rules"
expect_stop "^simx: $rules:1: none leaves the call to another component, so it takes no radix" \
    above_vendor on_node 1 listed-calls
