#!/bin/bash
# MPI Sessions, which Open MPI has from version 5.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

needs_open_mpi_5 sessions

on_node 3 directed-tests sessions
