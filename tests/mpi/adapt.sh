#!/bin/bash
# Beside coll/adapt, which takes a new tag for each call.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

[[ $("$OMPI_INFO" --parsable) == *mca:coll:adapt:* ]] || skip "this Open MPI has no coll/adapt"

beside_stock on_node 4 --mca coll_adapt_priority 100 --mca coll_simx_shared_memory_limit 0 --mca coll_simx_report 1 \
    directed-tests adapt
(($(reported_calls bcast) == 0 && $(reported_calls alltoall) > 0)) || fail "adapt and simx do not share the calls"
