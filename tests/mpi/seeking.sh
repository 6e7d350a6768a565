#!/bin/bash
# The cost of finding an offset in a datatype.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

on_node 1 seeking
