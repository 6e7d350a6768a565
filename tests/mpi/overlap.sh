#!/bin/bash
# Pending calls wait neither for each other nor for a rank that has done its part.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

on_node 2 directed-tests overlap absent_senders
on_node 4 directed-tests overlap
