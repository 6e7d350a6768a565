#!/bin/bash
# simx leaves the descriptors and the floating-point state alone, and needs little stack.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

LD_BIND_NOW=1 on_node 3 directed-tests descriptors stack core_files_leave_out_shared_memory
LD_BIND_NOW=1 on_node 2 --mca coll_simx_shared_memory_limit 0 directed-tests stack no_trap_is_taken

on_node 2 directed-tests floating_point
on_node 2 --mca coll_simx_report 1 --mca coll_simx_report_file "$TMPDIR/report.json" --mca coll_simx_check 1 \
    --mca coll_simx_timeout 1 directed-tests floating_point floating_point_timeout
expect_output '^simx: .* has waited '
[[ -s $TMPDIR/report.json ]] || fail "there is no report"
