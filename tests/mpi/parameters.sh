#!/bin/bash
# Parameters take effect, and wrong ones stop the job.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

allreduces() {
    on_node 2 --mca coll_simx_report 1 "$@" directed-tests known_number_of_calls >&2
    reported_calls allreduce
}

calls=$(allreduces)
((calls >= 1000)) || fail "simx served $calls of 1000 calls"
calls=$(beside_stock allreduces)
((calls >= 1000)) || fail "beside the stock components, simx served $calls of 1000 calls"
calls=$(beside_stock allreduces --mca coll_simx_priority 5)
((calls == 0)) || fail "at priority 5, simx served $calls calls"
calls=$(allreduces --mca coll_simx_allreduce_algorithm lr >/dev/null && reported_calls allreduce lr)
((calls >= 1000)) || fail "lr served $calls of 1000 calls"

on_node 3 directed-tests shared_memory_is_used
on_node 3 --mca coll_simx_shared_memory_limit 0 directed-tests shared_memory_is_not_used
on_node 8 --mca coll_simx_shared_memory_limit 1m directed-tests pool
on_node 3 --mca coll_simx_shared_memory_limit 4m directed-tests burst

# root_messages ALGORITHM PARAMETER VALUE: how many messages the root of a 256 KiB bcast sends.
root_messages() {
    on_node 8 --mca coll_simx_bcast_algorithm "$1" --mca "coll_simx_bcast_$2" "$3" \
        directed-tests messages_of_a_bcast_root >&2
    sed -n 's/^messages //p' "$output"
}

coarse=$(root_messages ompi_pipeline segment_size 16384)
fine=$(root_messages ompi_pipeline segment_size 4096)
((coarse >= 16 && fine >= 64 && fine > coarse)) || fail "segments of 16 and 4 KiB give $coarse and $fine messages"
narrow=$(root_messages knomial radix 2)
wide=$(root_messages knomial radix 8)
((narrow > 0 && 3 * wide == 7 * narrow)) || fail "radix 2 and 8 give $narrow and $wide messages, not 3 to 7"

on_node 3 --mca coll_simx_allreduce_algorithm lr directed-tests non_commutative_allreduce_falls_back
(($(lines_with 'cannot apply') == 1)) || fail "simx must say once that lr cannot apply"

# expect_refusal PARAMETER VALUE
expect_refusal() {
    if beside_stock on_node 2 --mca "coll_simx_$1" "$2" directed-tests known_number_of_calls; then
        fail "the job runs with coll_simx_$1 = $2"
    fi
    expect_output "coll_simx_$1"
}

expect_refusal allreduce_algorithm nonsense
while read -r _ algorithm; do
    expect_output "\\b$algorithm\\b"
done < <(algorithms | grep '^allreduce ')
for parameter in bcast_segment_size bcast_radix; do
    for value in -3 nonsense; do
        expect_refusal "$parameter" "$value"
        expect_output 'number|integer|automatic'
    done
done
