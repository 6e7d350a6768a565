#!/bin/bash
# The environment module adds to the components that Open MPI finds, and unloading it restores the environment.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

tool=${LMOD_CMD:-$(command -v modulecmd)} || skip "neither Lmod nor Environment Modules is installed"
unset OMPI_MCA_opal_mca_base_component_path OMPI_MCA_mca_base_component_path OMPI_MCA_coll MAKEFLAGS
unset LOADEDMODULES _LMFILES_ "${!_ModuleTable@}"
export HOME=$TMPDIR MODULEPATH=$TMPDIR/modules
folder="$TMPDIR/R&D"

module() {
    local code
    code=$("$tool" bash "$@")
    eval "$code"
}

settings() {
    env | grep ^OMPI_MCA_ | sort
}

# finds_simx [VARIABLE=VALUE]
finds_simx() (
    (($# == 0)) || export "${1?}"
    settings >"$TMPDIR/before"
    module load simx
    [[ $(command -v simx-bench) == "$top_builddir/simx-bench" ]] || fail "the tools are not on PATH"
    job "$OMPI_INFO" | grep -E ' coll: (simx|basic)'
    expect_output 'coll: simx'
    expect_output 'coll: basic'
    module unload simx
    settings | diff "$TMPDIR/before" - || fail "unloading does not restore the environment"
)

make -s -C "$top_builddir" install-modulefile modulefilesdir="$MODULEPATH" componentdir="$folder" bindir="$top_builddir"
ln -s "$SIMX_COMPONENT_DIR" "$folder"
finds_simx

# With the module's own folder empty, simx stands for a component of the user's.
rm "$folder"
mkdir "$folder" "$HOME/.openmpi"
finds_simx OMPI_MCA_opal_mca_base_component_path="SYSTEM_DEFAULT:$SIMX_COMPONENT_DIR"
finds_simx OMPI_MCA_mca_base_component_path="$SIMX_COMPONENT_DIR"
ln -s "$SIMX_COMPONENT_DIR" "$HOME/.openmpi/components"
finds_simx
