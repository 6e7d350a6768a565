#!/bin/bash
# Uneven test hosts, with contiguous and with round-robin placement.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

on_hosts 3,1,2 random-calls --seed 40 --cases 130
on_hosts 3,1,2 --map-by node random-calls --seed 41 --cases 130 --delays
on_hosts 2,2 --map-by node directed-tests arguments requests progress duplicates identical_bits
