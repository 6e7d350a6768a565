#!/bin/bash
# The cm PML over libfabric, whose tags can be as short as 20 bits.
# shellcheck source=tests/components/common.sh
source "${top_srcdir:?}/tests/components/common.sh"

has_component mtl ofi || skip "this Open MPI has no mtl/ofi"

export OMPI_MCA_mtl=ofi OMPI_MCA_opal_common_ofi_provider_include='tcp;ofi_rxm' FI_TCP_IFACE=lo
export OMPI_MCA_mtl_ofi_provider_include=$OMPI_MCA_opal_common_ofi_provider_include
export OMPI_MCA_coll_simx_report=0
pml=cm on_node 3 random-calls --seed 74 --cases 22
export OMPI_MCA_coll_simx_shared_memory_limit=0
for mode in ofi_tag_1 ofi_tag_2 ofi_tag_full; do
    pml=cm on_node 2 --mca mtl_ofi_tag_mode "$mode" random-calls --seed 75 --cases 22
done
