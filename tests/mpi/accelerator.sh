#!/bin/bash
# Buffers in a mock device that Open MPI knows through an accelerator component.
# shellcheck source=tests/mpi/devices/common.sh
source "${top_srcdir:?}/tests/mpi/devices/common.sh"

needs_open_mpi_5 "accelerator framework"
export TEST_DEVICE=mock
export OMPI_MCA_opal_mca_base_component_path=$top_builddir/tests/mpi/devices/.libs:$OMPI_MCA_opal_mca_base_component_path

compare_with_stock "$whole_blocks" on_node 3
on_node 3 --mca coll_simx_report 1 device-checks reduce_local_is_staged
expect_output '^devices: known to Open MPI on 3 processes$'
on_node 3 device-checks reductions_are_pipelined long_calls_are_right a_host_writer_costs_few_copies \
    awkward_calls_cost_few_copies host_buffers_use_shared_memory a_failed_copy_is_an_error
on_node 6 device-checks short_blocks_are_staged_together
on_node 1 random-calls --seed 70 --cases 100
on_node 2 random-calls --seed 71 --cases 300
on_node 5 random-calls --seed 72 --cases 150 --delays
on_node 3 --mca coll_simx_shared_memory_limit 0 random-calls --seed 73 --cases 100
OMPI_MPI_THREAD_LEVEL=3 on_node 2 --mca coll_simx_progress_thread 1 random-calls --seed 77 --cases 60

# Each of these takes a piece's blocks in its own way.
for algorithm in circulant multiplying tree; do
    on_node 2 --mca coll_simx_reduce_scatter_algorithm "$algorithm" \
        random-calls --seed 78 --cases 5 --bytes 2500000 --collective reduce_scatter
done

# Ranks without the accelerator must follow the same rules, and cut long reductions as the others do.
# shellcheck disable=SC2016 # Each rank's shell expands this.
only_rank_0=(sh -c '[ "$OMPI_COMM_WORLD_RANK" = 0 ] || { unset TEST_DEVICE; export OMPI_MCA_accelerator=null; }; exec "$@"'
    sh "$(command -v random-calls)")
on_node 2 "${only_rank_0[@]}" --seed 74 --cases 8 --bytes 5000000 --collective allreduce

has_test_hosts || skip "there are no test hosts"
on_test_hosts() { on_hosts "$1" -x TEST_DEVICE "${@:2}"; }
compare_with_stock $((256 << 10)) on_test_hosts 2,1,1
on_test_hosts 2,1 device-checks reductions_are_pipelined a_failed_copy_is_an_error
on_test_hosts 3,1,2 --map-by node random-calls --seed 75 --cases 90
on_test_hosts 1,1,1,1,1,1 random-calls --seed 79 --cases 40 --collective bcast
on_test_hosts 1,2 "${only_rank_0[@]}" --seed 76 --cases 6 --bytes 17000000 --collective reduce
on_test_hosts 1,2 "${only_rank_0[@]}" --seed 76 --cases 6 --bytes 2000000 --collective bcast
