#!/bin/bash
# A container with a full /dev/shm, and a rank that cannot see the other processes.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

unshare --mount --pid --fork --mount-proc true || skip "this needs the right to make namespaces"

# Open MPI's own shared-memory transport needs room there, so it is left out.
with_full_dev_shm() {
    # shellcheck disable=SC2016
    job unshare --mount sh -c 'mount -t tmpfs -o size=4k tmpfs /dev/shm && fallocate -l 4k /dev/shm/full && exec "$@"' - \
        "$MPIRUN" --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo -np "$@"
}
with_full_dev_shm 2 directed-tests shared_memory_is_used
with_full_dev_shm 3 random-calls --seed 50 --cases 60

# shellcheck disable=SC2016
isolate_last_rank='[ "$OMPI_COMM_WORLD_RANK" != 2 ] || set -- unshare --pid --fork --mount-proc "$@"; exec "$@"'
without_single_copy on_node 3 --mca coll_simx_report 1 sh -c "$isolate_last_rank" sh random-calls --seed 51 --cases 100
expect_output "^shared memory: in use on 2 processes; a peer's could not be opened"
