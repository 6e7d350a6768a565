#!/bin/bash
# Refused system calls, a job that is ended by force, an execute-only program, and jobs side by side.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

# survives TEST REPORT: the report must show that simx met the refusal, and be all that simx prints.
survives() {
    without_single_copy on_node 3 --mca coll_simx_report 1 directed-tests "$1"
    expect_output "$2"
    (($(lines_with ^simx) == 1)) || fail "simx prints more than its report"
}
survives peer_memory_is_refused_from_the_start '^CMA: .*refused it to 1 of'
survives peer_memory_is_refused_later '^CMA: in use.*refused it to 1 of'
survives shared_memory_is_full_on_one_rank '^shared memory: in use.*ran out at times on 1 process'

shares_memory directed-tests
ends_cleanly directed-tests

# A program that cannot be read is not dumpable, which shuts its peers out of /proc/PID. Root has to give up its
# privileges for that, and loses them only at the next exec.
install -m 111 "$(command -v directed-tests)" "$TMPDIR/execute-only"
unprivileged=()
((EUID != 0)) || unprivileged=(setpriv --bounding-set=-all --inh-caps=-all env)
shares_memory "${unprivileged[@]}" "$TMPDIR/execute-only" the_process_is_not_dumpable

# Open MPI's own start-up is not safe against a second job that makes the same session directory.
other=$(mktemp -d)
TMPDIR=$other output=$other/output on_node 3 random-calls --seed 30 --cases 60 &
on_node 3 random-calls --seed 31 --cases 60
wait $!
