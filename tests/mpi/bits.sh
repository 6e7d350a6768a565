#!/bin/bash
# Floating-point reductions give the same bits on every rank, in every call and in every run.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

for run in first second; do
    on_node 3 directed-tests identical_bits
    grep '^bits of' "$output" >"$TMPDIR/$run"
done
diff "$TMPDIR/first" "$TMPDIR/second" || fail "two runs give different bits"
