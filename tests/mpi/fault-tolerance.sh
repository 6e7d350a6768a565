#!/bin/bash
# Under ULFM, a dead rank or a revoked communicator ends a collective with an error.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

needs_open_mpi_5 'fault tolerance'

export OMPI_MCA_coll=simx,basic,ftagree
on_node 3 --with-ft ulfm directed-tests revoking_ends_a_call

# Whether mpirun counts the death as a failure is up to Open MPI.
on_node 3 --with-ft ulfm directed-tests a_death_ends_a_call || true
(($(lines_with '^survived') == 2)) || fail "not both of the other ranks survive"
