#!/bin/bash
# Buffers in a GPU of NVIDIA's, under an Open MPI with CUDA support. With libcupti.so on the library path, copies are
# counted. BTL lists the transports, and PML names another PML than ob1.
# shellcheck source=tests/mpi/devices/common.sh
source "${top_srcdir:?}/tests/mpi/devices/common.sh"

export TEST_DEVICE=cuda OMPI_MCA_opal_cuda_support=1
btl=${BTL:-self,smcuda} pml=${PML:-ob1}

compare_with_stock "$whole_blocks" on_node 3
on_node 3 device-checks short_blocks_are_staged_together a_host_writer_costs_few_copies host_buffers_use_shared_memory \
    awkward_calls_cost_few_copies reduce_local_is_staged
on_node 1 device-checks a_refused_copy_is_an_error
# Each run of a datatype with gaps is a copy, which takes a GPU microseconds.
on_node 3 random-calls --seed 90 --cases 200 --bytes 6000
beside_stock on_node 2 random-calls --seed 91 --cases 100 --bytes 300
on_node 3 device-checks long_reductions_are_right
