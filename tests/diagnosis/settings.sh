#!/bin/bash
# Bad or differing settings stop a job, and simx can be turned off in whole or in part.
# shellcheck source=tests/diagnosis/common.sh
source "${top_srcdir:?}/tests/diagnosis/common.sh"

expect_stop "^simx: $rules: cannot read the rules file: No such file" \
    beside_stock on_node 2 --mca coll_simx_rules_file "$rules" scenario mixed_calls
printf 'bcast flat\nallreduce quick\n' >"$rules"
expect_stop "^simx: $rules:2: unknown algorithm \"quick\" for allreduce; the choices are .*\\blr\\b" \
    beside_stock on_node 3 --mca coll_simx_rules_file "$rules" scenario mixed_calls
expect_stop '^simx: there is no parameter coll_simx_reprot; the choices are .*report' \
    on_node 1 --mca coll_simx_reprot 1 scenario mixed_calls
expect_lines 0 'exit handler ran'
for wrong in 1m . 0,5 99999999999999999999; do
    expect_stop "^simx: coll_simx_timeout cannot be \"$wrong\"; give a number of seconds" \
        on_node 1 --mca coll_simx_timeout "$wrong" scenario mixed_calls
done
expect_stop '^simx: coll_simx_scan_algorithm cannot be "none"; .* turn coll_simx_reproducible off' \
    on_node 1 --mca coll_simx_reproducible 1 --mca coll_simx_scan_algorithm none scenario mixed_calls

# with_user_setting LINE
with_user_setting() {
    mkdir -p "$TMPDIR/.openmpi"
    echo "$1" >"$TMPDIR/.openmpi/mca-params.conf"
    HOME=$TMPDIR beside_stock on_node 1 scenario mixed_calls
}
with_user_setting 'coll_simx_report = 1'
expect_output '^simx report'
expect_stop '^simx: coll_simx_bcast_algorithm cannot be "quick"; give one of auto, flat' \
    with_user_setting 'coll_simx_bcast_algorithm = quick'
expect_stop '^simx: coll_simx_check cannot be "maybe"; give 0 or 1' with_user_setting 'coll_simx_check = maybe'

# Turning simx off is a way past a broken rules file.
beside_stock on_node 2 --mca coll_simx_priority -1 --mca coll_simx_rules_file "$rules" --mca coll_simx_report 1 \
    scenario mixed_calls
expect_lines 0 '^simx'

# with_odd_rank VARIABLE=VALUE...: only the second of two ranks has those settings.
with_odd_rank() {
    # shellcheck disable=SC2016
    beside_stock on_node 2 sh -c '[ "$OMPI_COMM_WORLD_RANK" = 0 ] || export "$@"; exec scenario mixed_calls' sh "$@"
}
echo 'bcast knomial' >"$rules"
expect_stop '^simx: ranks 0 and 1 differ in their rules' with_odd_rank "OMPI_MCA_coll_simx_rules_file=$rules"
expect_stop '^simx: ranks 0 and 1 differ in coll_simx_allreduce_algorithm' with_odd_rank OMPI_MCA_coll_simx_allreduce_algorithm=lr
for setting in exscan_algorithm=none bcast_radix=256 bcast_segment_size=64k priority=50 check=1 reproducible=1; do
    expect_stop "^simx: ranks 0 and 1 differ in coll_simx_${setting%=*};" with_odd_rank "OMPI_MCA_coll_simx_$setting"
done
expect_stop '^simx: ranks 0 and 1 differ in the .* of several collectives' \
    with_odd_rank OMPI_MCA_coll_simx_{bcast,reduce}_algorithm=flat
expect_stop '^simx: ranks 0 and 1 differ in whether simx is installed' with_odd_rank OMPI_MCA_coll=^simx
echo '# only the rules count, not the file' >"$rules"
with_odd_rank "OMPI_MCA_coll_simx_rules_file=$rules"

beside_stock on_node 2 --mca coll_simx_bcast_algorithm none --mca coll_simx_report 1 scenario mixed_calls
(($(reported_calls bcast) == 1)) || fail "with none, simx must serve the nonblocking bcast and no other"
(($(reported_calls allreduce) == 103)) || fail "none for bcast must not affect allreduce"
