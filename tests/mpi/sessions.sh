#!/bin/bash
# MPI Sessions, which Open MPI has from version 5.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

version=$("$OMPI_INFO" --parsable --version | grep -oE '[0-9]+\.[0-9.]+' | sed -n 1p)
((${version%%.*} >= 5)) || skip "Open MPI $version has no sessions"

# Open MPI's own shared-memory transport does not survive into a second session.
btl=self,tcp on_node 3 --mca btl_tcp_if_include lo directed-tests sessions
