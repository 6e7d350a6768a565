#!/bin/bash
# Diagnosis and reproducible sums on several test hosts.
# shellcheck source=tests/diagnosis/common.sh
source "${top_srcdir:?}/tests/diagnosis/common.sh"

on_hosts 2,1 --mca coll_simx_report 1 scenario mixed_calls
expect_lines 1 '^simx report on 3 processes$'
expect_output '^shared memory: in use on 2 processes$'
expect_output '^scan +alone +1 '

# on_second_host VARIABLE=VALUE
on_second_host() {
    # shellcheck disable=SC2016
    beside_stock on_hosts 1,1 sh -c '[ "$(hostname)" = host1 ] || export "$1"; exec "$0" mixed_calls' \
        "$(command -v scenario)" "$1"
}
echo 'bcast knomial' >"$rules"
expect_stop 'ranks 0 and 1 differ in their rules' on_second_host "OMPI_MCA_coll_simx_rules_file=$rules"
expect_stop 'ranks 0 and 1 differ in coll_simx_bcast_algorithm' on_second_host OMPI_MCA_coll_simx_bcast_algorithm=flat
expect_stop 'ranks 0 and 1 differ in whether simx is installed' on_second_host OMPI_MCA_coll=^simx

expect_same_sums 5 'on_hosts 2,3' 'on_hosts 2,2,1 --map-by node'
# Beyond 16 ranks, other algorithms serve.
expect_same_sums 18 'on_hosts 7,11'
