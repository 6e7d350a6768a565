#!/bin/bash
# Large data, and the memory that simx holds.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

on_node 2 directed-tests large resources
on_node 2 --mca coll_simx_shared_memory_limit 0 directed-tests running_ahead_takes_bounded_memory
