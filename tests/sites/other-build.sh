#!/bin/bash
# other-build.sh BUILD: this simx and the one in BUILD are for different Open MPIs, and each steps aside in the other's.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

job=(--collectives allreduce --sizes 8 --seconds 0.001)
OMPI_MCA_opal_mca_base_component_path=$1/.libs:SYSTEM_DEFAULT steps_aside '' "$top_builddir/simx-bench" "${job[@]}"
[[ -f $1/Makefile ]] || exit 0 # only its component is at hand
MPIRUN=$(sed -n 's/^MPIRUN = //p' "$1/Makefile") steps_aside '' "$1/simx-bench" "${job[@]}"
