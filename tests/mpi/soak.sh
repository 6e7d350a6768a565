#!/bin/bash
# soak.sh MINUTES: random calls with delays and fresh seeds, in turn on one node and over test hosts.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

[[ ${1:-} =~ ^[1-9][0-9]*$ ]] || fail "MINUTES is '${1:-}'; it must be a positive whole number"
end=$((SECONDS + 60 * $1))

launchers=('on_node 2' 'on_hosts 3,1,2' 'on_node 5' 'on_hosts 2,2 --map-by node'
    'on_node 4 --mca coll_simx_shared_memory_limit 256k' 'on_hosts 1,4' 'beside_stock on_node 3' 'on_node 8')
has_test_hosts || fail "the soak needs test hosts"

# Each job's first line shows its seed.
for ((jobs = 0; SECONDS < end; ++jobs)); do
    ${launchers[jobs % ${#launchers[@]}]} random-calls --seed "$SRANDOM" --delays --seconds $(($1 < 5 ? 6 * $1 : 30))
done
echo "ok: $jobs jobs in $1 minutes"
