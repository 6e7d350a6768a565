#!/bin/bash
# The progress thread, on one node and over test hosts.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

export OMPI_MCA_coll_simx_progress_thread=1

on_node 3 directed-tests known_number_of_calls
(($(lines_with ^simx) == 1)) || fail "without MPI_THREAD_MULTIPLE, simx must print one line"
expect_output '^simx.*coll_simx_progress_thread'

export OMPI_MPI_THREAD_LEVEL=3
on_node 2 --bind-to none directed-tests progress_thread threads
on_node 3 random-calls --seed 70 --cases 100 --delays
(($(lines_with ^simx) == 0)) || fail "simx objects although it has MPI_THREAD_MULTIPLE"

on_hosts 2,1 -x OMPI_MPI_THREAD_LEVEL directed-tests progress_thread
