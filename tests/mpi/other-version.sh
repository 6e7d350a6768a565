#!/bin/bash
# In an Open MPI that it was not built for, simx says so and leaves the job to the other components.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

beside_stock on_node 2 -x "LD_PRELOAD=$top_builddir/tests/mpi/.libs/other_version.so" --mca coll_simx_report 1 \
    directed-tests known_number_of_calls
expect_output '^simx: built for Open MPI v.* but loaded into Open MPI v3.1.6, so it steps aside'
(($(reported_calls allreduce) == 0)) || fail "simx serves calls all the same"
