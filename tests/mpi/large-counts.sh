#!/bin/bash
# The large-count forms of MPI 4, with short data and with more than 2^31 elements.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

is_open_mpi 6 || skip "Open MPI has large counts from version 6 on"
on_node 1 directed-tests large_counts
on_node 3 directed-tests large_counts
needs_memory 8
on_node 2 --mca coll_simx_report 1 directed-tests counts_past_int_max
(($(reported_calls allreduce) >= 2)) || fail "simx has not served the calls"
on_node 2 --mca coll_simx_shared_memory_limit 0 directed-tests counts_past_int_max
