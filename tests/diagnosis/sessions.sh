#!/bin/bash
# Under MPI Sessions each process reports on itself.
# shellcheck source=tests/diagnosis/common.sh
source "${top_srcdir:?}/tests/diagnosis/common.sh"

needs_open_mpi_5 sessions

on_node 2 --mca coll_simx_report_file "$TMPDIR/json" directed-tests sessions
expect_output '^simx report on 1 process$'
for rank in 0 1; do
    grep '"calls": [1-9]' "$TMPDIR/json.$rank" || fail "rank $rank wrote no report"
done
