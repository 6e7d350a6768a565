#!/bin/bash
# 100,000 communicators, and a slow rank among several, on one node and across test hosts.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

on_node 2 directed-tests endurance
on_node 4 directed-tests running_ahead_takes_bounded_memory
on_hosts 2,1 directed-tests running_ahead_takes_bounded_memory
