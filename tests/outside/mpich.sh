#!/bin/bash
# Runs MPICH's collective tests. The settings are described in common.sh.

# shellcheck source-path=SCRIPTDIR source=common.sh
source "$(dirname "$0")/common.sh"

# Prints `PROGRAM RANKS ARGUMENT...` for each run in MPICH's list, except those that it switches
# off by default (@...@), repeats with MPICH's own variables (env=), and coll_large, which needs
# the large-count calls of MPI 4.
portable_runs() {
    awk '/^[a-z]/ && !/ env=/ && $1 != "coll_large" {
        run = $1 " " $2
        for (i = 3; i <= NF; ++i)
            if (sub(/^arg=/, "", $i)) run = run " " $i
        print run
    }' coll/testlist.in
}

fetch_source mpich test/mpi "$OUTSIDE_DIR/mpich"
cd "$OUTSIDE_DIR/mpich"
mapfile -t runs < <(portable_runs)
# The list leaves out the broadcast of random datatypes that differ from rank to rank.
runs+=("bcast 4 -type=MPI_INT -count=512 -seed=1 -testsize=16"
    "bcast 3 -type=MPI_INT:4+MPI_DOUBLE:8 -count=4096 -seed=2 -testsize=4")
programs=("${runs[@]%% *}")
MAKEFLAGS='' make -rs -j"$(nproc)" -f "$here/mpich.mk" MPICC="$MPICC" "${programs[@]/#/bin/}" >/dev/null

require_simx 2 bin/allredmany
for run in "${runs[@]}"; do
    read -ra words <<<"$run"
    check "$run" launch_and_expect '^ No Errors$' "${words[1]}" "bin/${words[0]}" "${words[@]:2}"
done
summarise
