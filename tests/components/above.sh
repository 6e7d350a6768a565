#!/bin/bash
# Components that outrank or wrap simx, and the line of coll_simx_verbose.
# shellcheck source=tests/components/common.sh
source "${top_srcdir:?}/tests/components/common.sh"

export OMPI_MCA_coll_simx_verbose=1

with_vendor on_node 3 listed-calls allreduce:8 bcast:8
expect_output '^vendor: allreduce=1 .* bcast=1 leaked=0$'
expect_output '^outranked by vendor \(priority 90\): allreduce, bcast, iallreduce, allreduce_init$'
expect_output '^shared memory: not in use: simx served no call$'
expect_lines 1 '^simx: version [0-9.]+ is on at priority 45, with up to 32MiB of shared memory a process, the built-in rules; outranked by vendor '

# Both wrappers crash in Open MPI 6.0.0rc2, also without simx.
synchronized() { on_node 2 --mca coll_sync_barrier_before 1 "$@" listed-calls minimum:8 scan:8; }
monitored() { pml=ob1,monitoring on_node 2 --mca pml_monitoring_enable 1 "$@" listed-calls scan:8; }

# What vendor cannot do comes down to simx, through a wrapper.
if synchronized --mca coll ^simx; then
    with_vendor synchronized
    expect_output '^wrapped by sync \(priority 50\): exscan, gather, '
    expect_lines 1 '^outranked'
    expect_served allreduce 1
    expect_served scan 1
fi
if has_component coll monitoring && monitored --mca coll ^simx; then
    monitored
    expect_output '^wrapped by monitoring \(priority 100\): allgather, '
    expect_served scan 1
fi

echo 'bcast flat' >"$rules"
OMPI_MCA_coll_simx_report=0 on_node 2 --mca coll_simx_shared_memory_limit 0 --mca coll_simx_rules_file "$rules" \
    --mca coll_simx_allreduce_algorithm lr --mca coll_simx_scan_algorithm none listed-calls idup
expect_lines 1 '^simx'
expect_output "with no shared memory, the rules of $rules, lr for allreduce; left to basic \\(coll_simx_scan_algorithm\\): scan$"
on_node 2 --mca coll_simx_priority -1 listed-calls
expect_lines 1 '^simx'
expect_output '^simx: version [0-9.]+ is off'
expect_stop '^simx: coll_simx_verbose cannot be "much"' on_node 1 --mca coll_simx_verbose much listed-calls
unset OMPI_MCA_coll_simx_verbose

makes_varied_calls on_node 3 --mca coll_adapt_priority 100
expect_output '^outranked by adapt \(priority 100\): bcast, reduce, ibcast, ireduce$'
expect_lines 0 '^simx: version'
if has_component coll sm; then
    makes_varied_calls on_node 3 --mca coll_sm_priority 100
    expect_output '^outranked by sm \(priority 100\): allreduce, barrier, bcast, reduce$'
fi
