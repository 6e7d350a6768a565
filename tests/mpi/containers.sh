#!/bin/bash
# Refused system calls, a job that is ended by force, and jobs side by side.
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

on_node 2 directed-tests only_the_user_can_open_the_memory

for ending in a_rank_is_killed mpirun_is_interrupted; do
    if on_node 3 directed-tests "$ending"; then
        fail "the job succeeds in $ending"
    fi
    (($(lines_with FAILED) == 0)) || fail "ranks carry on in $ending"
    expect_output '^mapped /memfd:simx'
    while read -r path; do
        [[ ! -e $path ]] || fail "$path is left behind"
    done < <(sed -n 's/^mapped //p' "$output")
done

# Open MPI's own start-up is not safe against a second job that makes the same session directory.
other=$(mktemp -d)
TMPDIR=$other output=$other/output on_node 3 random-calls --seed 30 --cases 60 &
on_node 3 random-calls --seed 31 --cases 60
wait $!
