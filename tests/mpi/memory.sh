#!/bin/bash
# Large data, and the memory that simx holds.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

on_node 2 directed-tests large resources
on_node 2 --mca coll_simx_shared_memory_limit 0 directed-tests running_ahead_takes_bounded_memory

for shortage in a_call_runs_out_of_memory a_request_runs_out_of_memory; do
    on_node 2 directed-tests "$shortage" || true
    expect_output '^FAILED on world rank [01]: MPI_ERR_NO_MEM'
done
