#!/bin/bash
# Refused system calls, a killed rank, and jobs side by side.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

for refusal in peer_memory_is_refused shared_memory_is_full_on_one_rank; do
    without_single_copy on_node 3 directed-tests "$refusal"
    (($(lines_with simx) <= 1)) || fail "simx warns more than once"
done

if on_node 3 directed-tests a_rank_is_killed; then
    fail "the job outlived its killed rank"
fi
expect_output '^mapped /'
while read -r path; do
    [[ ! -e $path ]] || fail "$path is left behind"
done < <(sed -n 's/^mapped //p' "$output")

# Open MPI's own start-up is not safe against a second job that makes the same session directory.
other=$(mktemp -d)
TMPDIR=$other output=$other/output on_node 3 random-calls --seed 30 --cases 60 &
on_node 3 random-calls --seed 31 --cases 60
wait $!
