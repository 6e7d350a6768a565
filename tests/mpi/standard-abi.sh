#!/bin/bash
# Programs for MPI's standard ABI, whose handles and constants are not Open MPI's own.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

command -v random-calls-abi || skip "this Open MPI lacks the standard ABI"
on_node 3 --mca coll_simx_report 1 random-calls-abi --seed 61 --cases 300
(($(reported_calls bcast) > 0)) || fail "simx has served no bcast"
on_node 3 directed-tests-abi arguments duplicates large_counts

# Open MPI's own front end would offer every MPI function a second time.
LD_DEBUG=files LD_DEBUG_OUTPUT=$TMPDIR/loaded job random-calls-abi --cases 1
grep -q 'file=.*/libsimx\.so' "$TMPDIR"/loaded.* || fail "simx is not loaded"
! grep 'file=libmpi\.so.*libsimx' "$TMPDIR"/loaded.* || fail "simx brings libmpi along"
