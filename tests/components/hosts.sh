#!/bin/bash
# Other components on several test hosts.
# shellcheck source=tests/components/common.sh
source "${top_srcdir:?}/tests/components/common.sh"

# Rules by nodes, in all forms. The steps of simx's own algorithms, here bcasts on one node, never leave.
printf '%s\n' 'allreduce nodes=2- bytes=-1k none' 'allreduce leader' 'bcast nodes=1 none' >"$rules"
calls=({allreduce,iallreduce,allreduce_init}:8 allreduce:2048 bcast:8)
above_vendor on_hosts 2,2 listed-calls "${calls[@]}" pair "${calls[@]}"
expect_output '^vendor: allreduce=1 iallreduce=1 allreduce_init=1 bcast=1 leaked=0$'
expect_output "^allreduce +leader +1 +2KiB .* $rules:2$"

# Under Sessions the nodes are not known until a call has asked, which a nonblocking one cannot wait for.
if [[ $("$OMPI_INFO" --version) != 'Open MPI v4'* ]]; then
    above_vendor on_hosts 2,1 --mca coll_simx_verbose 1 listed-calls session iallreduce:8 "${calls[@]}"
    expect_output '^vendor: allreduce=1 iallreduce=0 allreduce_init=1 bcast=0 '
    expect_lines 1 '^simx: version'
fi

makes_varied_calls on_hosts 2,2 --mca coll_han_priority 100
expect_output '^outranked by han \(priority 100\): allgather, .*allreduce, .*bcast'

# These take only communicators within a node, and this one is gone by the end.
component=$(has_component coll sm && echo sm || echo xhc)
on_hosts 2,1 --mca "coll_${component}_priority" 100 listed-calls pair allreduce:8
expect_output "^outranked by $component \\(priority 100\\) outside MPI_COMM_WORLD: allreduce, "

# With one rank on each node han gives up, and makes the call again.
echo 'allreduce,bcast none' >"$rules"
on_hosts 1,1 --mca coll_han_priority 40 --mca coll_simx_rules_file "$rules" listed-calls {allreduce,bcast}:{8,4096}
expect_output "^left to han \\($rules:1\\): allreduce, bcast"
