#!/bin/bash
# Messages of more than 2 GiB.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

available=$(awk '$1 == "MemAvailable:" { print int($2 / 2 ^ 20) }' /proc/meminfo)
((available >= 8)) || skip "this needs 8 GiB of memory, and $available are available"

on_node 2 directed-tests huge
