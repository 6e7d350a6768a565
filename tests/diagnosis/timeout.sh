#!/bin/bash
# coll_simx_timeout says once for whom a rank waits, and the call still completes.
# shellcheck source=tests/diagnosis/common.sh
source "${top_srcdir:?}/tests/diagnosis/common.sh"

on_node 4 --mca coll_simx_timeout 0.5 scenario late_ranks
expect_lines 1 '^simx: call 2 on MPI_COMM_WORLD: rank 0 has waited 0.5 s in gather for ranks 2-3$'
expect_lines 1 '^simx: nonblocking call 1 on MPI_COMM_WORLD: rank 0 has waited 0.5 s in gather for ranks 2-3$'
expect_output '^finished$'

on_node 3 --mca coll_simx_timeout 1s scenario late_ranks
expect_lines 1 '^simx: call 2 on MPI_COMM_WORLD: rank 0 has waited 1 s in gather for rank 2$'

on_node 2 --mca coll_simx_timeout 200 scenario mixed_calls
expect_lines 0 '^simx:'
