#!/bin/bash
# The CUDA branch for Open MPI 4.1, on a mock driver. It needs an Open MPI that was built with CUDA.
# shellcheck source=tests/mpi/devices/common.sh
source "${top_srcdir:?}/tests/mpi/devices/common.sh"

gcc -O2 -Wall -Wextra -Werror -shared -fPIC -Wl,-soname,libcuda.so.1 -o "$TMPDIR/libcuda.so.1" \
    "$top_srcdir/tests/mpi/devices/mock_cuda.c"

# It is the TCP transport that loads the driver.
export LD_LIBRARY_PATH=$TMPDIR OMPI_MCA_opal_cuda_support=1 OMPI_MCA_btl_tcp_if_include=lo
btl=self,vader,tcp
on_node 3 --mca coll_simx_report 1 random-calls --seed 96 --cases 100
expect_output '^devices: known to Open MPI on 3 processes$'
export TEST_DEVICE=mock
compare_with_stock "$whole_blocks" on_node 2
on_node 3 device-checks reductions_are_pipelined short_blocks_are_staged_together a_failed_copy_is_an_error
on_node 3 random-calls --seed 97 --cases 150
