#!/bin/bash
# UCX as the PML, which keeps only 24 bits of a tag.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

[[ $("$OMPI_INFO" --parsable) == *mca:pml:ucx:* ]] || skip "this Open MPI has no UCX"

# Open MPI takes UCX only for fast networks unless it is told otherwise.
export UCX_TLS=self,sysv,cma OMPI_MCA_opal_common_ucx_tls=any OMPI_MCA_opal_common_ucx_devices=any
pml=ucx on_node 3 random-calls --seed 60 --cases 100
pml=ucx on_node 2 directed-tests few_tags
pml=ucx on_node 2 --mca coll_simx_shared_memory_limit 0 directed-tests few_tags
