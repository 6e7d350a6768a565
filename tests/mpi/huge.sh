#!/bin/bash
# Messages of more than 2 GiB.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

needs_memory 8
on_node 2 directed-tests huge
