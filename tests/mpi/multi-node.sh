#!/bin/bash
# Uneven test hosts, with contiguous and with round-robin placement.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

on_hosts 3,1,2 random-calls --seed 40 --cases 130
on_hosts 3,1,2 --map-by node random-calls --seed 41 --cases 130 --delays
on_hosts 2,2 --map-by node directed-tests arguments requests progress duplicates identical_bits
# The answers of pending calls travel together here.
on_hosts 1,1,1 --mca coll_simx_allreduce_algorithm star directed-tests requests duplicates threads too_short_an_operand_is_an_error
on_hosts 1,1,1 --mca coll_simx_allreduce_algorithm star random-calls --seed 42 --cases 100 --collective allreduce --delays
