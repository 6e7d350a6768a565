#!/bin/bash
# A container with a full /dev/shm, and ranks in namespaces of their own.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

unshare --mount --ipc --pid --fork --mount-proc true || skip "this needs the right to make namespaces"

# Open MPI's own shared-memory transport needs room there, so it is left out. simx uses System V.
with_full_dev_shm() {
    # shellcheck disable=SC2016
    job unshare --mount --ipc sh -c 'mount -t tmpfs -o size=4k tmpfs /dev/shm && fallocate -l 4k /dev/shm/full && exec "$@"' - \
        "$MPIRUN" --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo -np "$@"
}
with_full_dev_shm 2 directed-tests shared_memory_is_used
with_full_dev_shm 3 random-calls --seed 50 --cases 60
with_full_dev_shm 3 --mca coll_simx_report 1 directed-tests one_rank_cannot_attach
expect_output "^shared memory: in use.*a peer's could not be opened"

shares_memory unshare --ipc directed-tests core_files_leave_out_shared_memory
expect_output '^mapped [0-9]+ /dev/shm/simx-'
ends_cleanly unshare --ipc directed-tests

# Every rank is process 1, so one that takes a peer's number at its word reads its own memory.
# Open MPI's own shared-memory transport crashes then, so it is left out.
btl=self,tcp shares_memory --mca btl_tcp_if_include lo unshare --pid --fork --mount-proc directed-tests

# shellcheck disable=SC2016
isolate_last_rank='[ "$OMPI_COMM_WORLD_RANK" != 2 ] || set -- unshare --pid --fork --mount-proc "$@"; exec "$@"'
without_single_copy on_node 3 --mca coll_simx_report 1 sh -c "$isolate_last_rank" sh random-calls --seed 51 --cases 100
expect_output '^shared memory: in use on 3 processes'

unshare --user --map-current-user true || skip "this needs the right to make user namespaces"
shares_memory unshare --user --map-current-user directed-tests
