#!/bin/bash
# Large data, and the memory that simx holds.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

on_node 2 directed-tests large resources
on_node 2 --mca coll_simx_shared_memory_limit 0 directed-tests running_ahead_takes_bounded_memory

# communicator_bytes [mpirun options]
communicator_bytes() {
    beside_stock on_node 2 "$@" directed-tests footprint >&2
    sed -n 's/^bytes //p' "$output"
}
stock=$(communicator_bytes --mca coll ^simx)
own=$(communicator_bytes)
((own > 0 && own < stock + 3072)) || fail "a used communicator takes $own bytes, against $stock without simx"

for shortage in a_call_runs_out_of_memory a_request_runs_out_of_memory; do
    on_node 2 directed-tests "$shortage" || true
    expect_output '^FAILED on world rank [01]: MPI_ERR_NO_MEM'
done
