#!/bin/bash
# Buffers in a mock device that only the PML can reach, on a machine that seems to have AMD's driver.
if [[ ${1:-} != --inside ]]; then
    unshare --mount true || exit 77
    exec unshare --mount "$0" --inside
fi
# shellcheck source=tests/mpi/devices/common.sh
source "${top_srcdir:?}/tests/mpi/devices/common.sh"

mount -t tmpfs tmpfs /mnt
mkdir /mnt/dev
mount --rbind /dev /mnt/dev
mount -t tmpfs tmpfs /dev
find /mnt/dev -mindepth 1 -maxdepth 1 ! -name kfd ! -name nvidiactl ! -name shm -exec ln -s {} /dev \;
mkdir /dev/shm

on_node 2 --mca coll_simx_report 1 random-calls --cases 1
(($(lines_with '^devices:') == 0)) || fail "the report speaks of devices where there are none"
export TEST_DEVICE=mock TEST_DEVICE_IS_UNKNOWN=1
on_node 2 --mca coll_simx_devices unknown random-calls --seed 80 --cases 100

touch /dev/kfd
on_node 2 --mca coll_simx_report 1 --mca coll_simx_devices none device-checks host_buffers_use_shared_memory
(($(lines_with '^devices:') == 0)) || fail "the report speaks of devices that were ruled out"
on_node 3 --mca coll_simx_report 1 random-calls --seed 81 --cases 200
expect_output '^devices: .*does not know on 3 processes.*coll_simx_devices'
on_node 4 device-checks short_blocks_are_staged_together a_host_writer_costs_few_copies

# Stock copies a rank's own block with the processor, so there is nothing to compare with.
on_node 3 device-checks blocking_table
awk '$1 == "row" { ++rows; bad += $5 > 1 || $6 < 100 || $7 < 100 || $8 < $4 } END { exit bad > 0 || rows == 0 }' "$output" ||
    fail "the PML does not get whole blocks"

if [[ $("$OMPI_INFO" --parsable) == *mca:pml:ucx:* ]]; then
    export UCX_TLS=self,sysv,cma OMPI_MCA_opal_common_ucx_tls=any OMPI_MCA_opal_common_ucx_devices=any
    pml=ucx on_node 3 random-calls --seed 82 --cases 100
fi
