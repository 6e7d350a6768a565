#!/bin/bash
# simx-tune as a user meets it. What it decides is tested on made-up timings, in tune_tests.cpp.
# shellcheck source=tests/diagnosis/common.sh
source "${top_srcdir:?}/tests/diagnosis/common.sh"

job simx-tune --help
expect_output '^  --budget SECONDS'
job simx-tune --version
expect_output '^simx-tune \(simx\) [0-9]'
expect_stop 'with --output FILE' job simx-tune
expect_stop "--budget: '1h' is not a number" job simx-tune --output "$rules" --budget 1h
expect_stop "'broadcast' is not one of .*bcast" job simx-tune --output "$rules" --collectives broadcast

expect_stop 'cannot write .*/nowhere/x: No such file' on_node 2 simx-tune --output "$TMPDIR/nowhere/x"
expect_lines 1 '^(simx-tune:|Tuning)'
mkfifo "$TMPDIR/pipe"
expect_stop 'not a regular file' on_node 2 simx-tune --output "$TMPDIR/pipe"

echo 'bcast flat' >"$rules"
expect_stop 'one rank has nothing to tune' on_node 1 simx-tune --output "$rules"
expect_stop 'this job has not loaded' beside_stock on_node 2 --mca coll ^simx simx-tune --output "$rules"
expect_stop 'another component serves' beside_stock on_node 2 --mca coll_simx_priority 5 simx-tune --output "$rules"
expect_stop 'coll_simx_rules_file is set' on_node 2 --mca coll_simx_rules_file "$rules" simx-tune --output "$rules"
expect_stop 'coll_tuned_use_dynamic_rules is set' \
    beside_stock on_node 2 --mca coll_tuned_use_dynamic_rules 1 simx-tune --output "$rules"
[[ $(<"$rules") == 'bcast flat' ]] || fail "a refused run changed the file"

ln -s "$rules" "$TMPDIR/link"
on_node 2 simx-tune --output "$TMPDIR/link" --budget 5
expect_output '^\[17/17, '
expect_lines 0 '^simx:'
expect_output '^(Measured afresh|Nothing beat)'
[[ -L $TMPDIR/link && -z $(find "$TMPDIR" -name '*.tmp') ]] || fail "the link is gone, or a draft is left"
job cat "$rules"
expect_output '^# Written by simx-tune for 2 ranks on 1 node'
on_node 2 --mca coll_simx_rules_file "$rules" random-calls --seed 71 --cases 100
