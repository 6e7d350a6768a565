#!/bin/bash
# coll_simx_check names each kind of mismatch, and has nothing to say about correct programs.
# shellcheck source=tests/diagnosis/common.sh
source "${top_srcdir:?}/tests/diagnosis/common.sh"

export OMPI_MCA_coll_simx_check=1

expect_stop '^simx: call 12 on MPI_COMM_WORLD: rank 0 is in bcast, ranks 1-3 are in allreduce$' \
    on_node 4 scenario wrong_collective

on_node 3 scenario mismatches
expect_lines 9 '^simx:'
# expect_mismatch COMMUNICATOR USUAL ODD
expect_mismatch() {
    expect_output "^simx: (nonblocking )?call [0-9]+ on $1: ranks 0, 2 are in $2, rank 1 is in $3$"
}
expect_mismatch root 'bcast with root 0' 'bcast with root 1'
expect_mismatch request 'bcast with root 0' 'bcast with root 1'
expect_mismatch bytes 'bcast of 4 bytes' 'bcast of 8 bytes'
expect_mismatch block 'gather of 4 bytes' 'gather of 8 bytes'
expect_mismatch operation 'allreduce with MPI_SUM' 'allreduce with MPI_MAX'
expect_mismatch datatype 'allreduce with datatype A' 'allreduce with datatype B'
expect_mismatch in_place 'allreduce without MPI_IN_PLACE' 'allreduce with MPI_IN_PLACE'
expect_mismatch counts 'reduce_scatter with counts A' 'reduce_scatter with counts B'
expect_output 'on pair: in alltoallv, a block is sent with another size than it is received with$'

on_node 4 random-calls --seed 70 --cases 200
expect_lines 0 '^simx:'
