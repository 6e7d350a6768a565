#!/bin/bash
# A Fortran program.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

on_node 3 fortran-calls
expect_output '^ok'
