#!/bin/bash
# The address space that simx takes, with and without a limit.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

on_node 17 directed-tests a_peer_takes_little_address_space
on_node 5 directed-tests a_limit_set_later_is_respected

# Each further arena of malloc would reserve 64 MiB.
MALLOC_ARENA_MAX=1 on_node 4 sh -c 'ulimit -v 400000 && exec "$@"' - directed-tests a_limit_set_before_is_respected
