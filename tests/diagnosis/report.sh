#!/bin/bash
# The report, as a table and as JSON, and the MPI_T counters.
# shellcheck source=tests/diagnosis/common.sh
source "${top_srcdir:?}/tests/diagnosis/common.sh"

json=$TMPDIR/report.json
expect_json() {
    jq --exit-status "$@" "$json" >/dev/null || fail "the JSON report does not satisfy ${*: -1}"
}

printf '# long ones\nbcast bytes=64k- ompi_pipeline\n' >"$rules"
on_node 3 --mca coll_simx_report 1 --mca coll_simx_rules_file "$rules" --mca coll_simx_allreduce_algorithm lr \
    scenario mixed_calls
expect_lines 1 '^simx report on 3 processes$'
expect_output '^shared memory: in use on 3 processes$'
expect_output '^CMA: (in use|not in use: .)'
expect_output '^allreduce +lr +100 +8 .* forced$'
expect_output '^allreduce +[a-z]+ +3 +4 .* fallback: the operation does not commute$'
expect_output "^bcast +ompi_pipeline +40 +1MiB .* $rules:2$"
expect_output '^bcast +[a-z]+ +1 +64 .* built-in rule$'
expect_output '^scan +alone +1 ' # which only the last rank calls

hostile=$TMPDIR/$'a"b\\c\td\xff%s é.rules'
cp "$rules" "$hostile"
OMPI_MCA_coll_simx_rules_file=$hostile on_node 2 --mca coll_simx_report_file "$json" \
    --mca coll_simx_shared_memory_limit 0 scenario mixed_calls
iconv -f UTF-8 -t UTF-8 "$json" >/dev/null || fail "the JSON report is not UTF-8"
expect_json '.processes == 2 and .shared_memory == "not in use: coll_simx_shared_memory_limit is 0 on 2 processes"'
expect_json '.cma == "not in use: it needs shared memory"'
expect_json '.rows[] | select(.algorithm == "ompi_pipeline") | .calls == 40 and .most_bytes == 1048576 and
    .bytes_moved == 2 * 40 * 1048576 and (.chosen_by | endswith("/a\"b\\c\td\ufffd%s é.rules:2"))'

# The root waits for 3 s, which is 1 s in the mean over the ranks.
on_node 3 --mca coll_simx_report_file "$json" scenario late_ranks
expect_json '.rows[] | select(.collective == "gather") | .waiting_nanoseconds > 3e8 and .waiting_nanoseconds <= .nanoseconds'

on_node 1 --mca coll_simx_report_file "$TMPDIR/nowhere/report.json" scenario mixed_calls
expect_output '^simx report on 1 process$'
expect_output 'cannot write the report to .*nowhere/report.json: No such file'

on_node 2 --mca coll_simx_allreduce_algorithm lr scenario counters
expect_lines 0 'simx report'
expect_output '^fallbacks 3$'
expect_output '^bytes_moved 4194[0-9]{4}$' # 40 MiB, and the short calls
expect_lines 3 '^(messages|shared_messages|receives) [1-9][0-9]{1,3}$'

# A report into a pipe that nobody reads must not kill the program.
mkfifo "$TMPDIR/pipe"
# shellcheck disable=SC2016
on_node 1 --mca coll_simx_report 1 \
    sh -c 'exec 3<>"$0" 2>"$0" 3<&-; exec env --default-signal=PIPE scenario mixed_calls' "$TMPDIR/pipe"
expect_output '^finished$'
