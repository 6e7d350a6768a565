#!/bin/bash
# MPI Sessions, which Open MPI has from version 5.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

needs_open_mpi_5 sessions

# Open MPI's own shared-memory transport does not survive into a second session.
btl=self,tcp on_node 3 --mca btl_tcp_if_include lo directed-tests sessions
