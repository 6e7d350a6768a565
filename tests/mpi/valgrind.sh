#!/bin/bash
# Valgrind reports nothing that stock Open MPI would not cause.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

command -v valgrind || skip "this needs Valgrind"
[[ $(directed-tests 2>&1) == *valgrind* ]] || skip "the tests were built without Valgrind's headers"

on_node 2 valgrind --quiet --error-limit=no --read-inline-info=no directed-tests valgrind
! grep -E '^==[0-9]+== +at .*(simx::|simx_|_simx)' "$output" || fail "Valgrind finds fault with simx"
