#!/bin/bash
# simx learns the node's topology from the launcher, and outlives a failing PMIx.
# shellcheck source=tests/diagnosis/common.sh
source "${top_srcdir:?}/tests/diagnosis/common.sh"

for function in PMIx_Get PMIx_Put; do
    on_node 2 -x "LD_PRELOAD=$top_builddir/tests/diagnosis/.libs/faulty_pmix.so" -x "FAULTY_PMIX=$function" \
        --mca coll_simx_report 1 scenario mixed_calls
    expect_output "^$function timed out"
    (($(reported_calls allreduce) > 0)) || fail "simx stepped aside"
done

# forms_groups TOPOLOGY BINDING: whether 12 ranks follow the domains of an imaginary node. The launcher takes that for
# real, but lacks the component that would carry out the binding.
forms_groups() {
    HWLOC_SYNTHETIC=$1 HWLOC_THISSYSTEM=1 OMPI_MCA_rtc=^hwloc PRTE_MCA_rtc=^hwloc \
        on_node 12 --map-by "${2/none/core}" --bind-to "$2" --mca mpi_yield_when_idle 1 --mca coll_simx_report 1 \
        --mca coll_simx_allreduce_algorithm leader scenario mixed_calls || fail "the job on an imaginary node"
    (($(reported_calls allreduce leader) > 0))
}
forms_groups 'package:1 l3:3 core:4 pu:1' core || fail "ranks that are bound to cores do not follow the caches"
forms_groups 'package:1 numa:2 l3:2 core:3 pu:1' numa || fail "ranks that are bound to NUMA domains do not follow them"
! forms_groups 'package:2 l3:2 core:3 pu:1' none || fail "unbound ranks form groups"

# files_opened COMPONENTS: by all ranks, in the folders that describe the topology.
files_opened() {
    rm -f "$TMPDIR"/trace.*
    OMPI_MCA_coll=$1 on_node 9 strace -ff -e trace=open,openat -o "$TMPDIR/trace" scenario mixed_calls >&2
    cat "$TMPDIR"/trace.* | { grep -cE 'sys/(devices/system|bus)/(cpu|node)|proc/cpuinfo' || true; }
}
strace -o /dev/null true || skip "strace does not work here"
with=$(files_opened simx,basic) without=$(files_opened ^simx)
echo "topology files opened: $with with simx, $without without"
((with <= without)) || fail "simx reads the topology"
