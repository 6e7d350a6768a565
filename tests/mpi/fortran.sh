#!/bin/bash
# A Fortran program.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

command -v fortran-calls || skip "this needs an Open MPI with Fortran, and its compiler"
on_node 3 fortran-calls
expect_output '^ok'
