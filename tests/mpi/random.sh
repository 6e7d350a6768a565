#!/bin/bash
# Random calls on one node. Each job has its own seed, so more jobs cover more cases.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

on_node 1 random-calls --seed 1 --cases 600
on_node 2 random-calls --seed 2 --cases 600
on_node 3 random-calls --seed 3 --cases 400 --delays
on_node 4 random-calls --seed 4 --cases 300
on_node 5 random-calls --seed 5 --cases 220 --delays
on_node 8 random-calls --seed 8 --cases 180
on_node 13 random-calls --seed 13 --cases 110
# As on a node with a core for each rank, which has rules of its own.
on_node 17 --host localhost:17 --bind-to none --mca mpi_yield_when_idle 1 --mca coll_simx_report 1 \
    random-calls --seed 17 --cases 40
(($(reported_calls allreduce multiplying) > 0)) || fail "the rules for many cores are not in use"

beside_stock on_node 4 random-calls --seed 20 --cases 220
on_node 5 --mca coll_simx_shared_memory_limit 0 random-calls --seed 21 --cases 220
on_node 4 --mca coll_simx_shared_memory_limit 256k random-calls --seed 22 --cases 300
