#!/bin/bash
# The directed tests that suit any number of ranks, on one node.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

groups=(arguments requests progress one_node interplay duplicates)

on_node 1 directed-tests "${groups[@]}" reductions
on_node 2 directed-tests "${groups[@]}" reductions
on_node 5 directed-tests "${groups[@]}" reductions
on_node 8 directed-tests requests one_node
# Where coll/cuda is built, it takes MPI_Reduce_local, and op/avx then saturates short sums.
beside_stock on_node 3 --mca op ^avx directed-tests "${groups[@]}" reductions threads
on_node 3 --mca coll_simx_shared_memory_limit 0 directed-tests "${groups[@]}" identical_bits
on_node 4 --mca coll_simx_shared_memory_limit 0 directed-tests arguments
on_node 4 --mca coll_simx_shared_memory_limit 256k directed-tests "${groups[@]}" threads
on_node 2 --bind-to none directed-tests threads

# Separate jobs reach each other by TCP only.
btl=self,vader,tcp on_node 2 --mca btl_tcp_if_include lo directed-tests spawn
