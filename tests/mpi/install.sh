#!/bin/bash
# Installing where configure says, being found by a plain mpirun, and uninstalling.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

unset OMPI_MCA_opal_mca_base_component_path OMPI_MCA_coll MAKEFLAGS
stage=$TMPDIR/stage

# Prints the folders that configure chooses for a prefix, as arguments for make. That saves a second build.
folders_for() (
    cd "$(mktemp -d)"
    eval "'$top_srcdir/configure' $("$top_builddir/config.status" --config) --quiet --prefix='$1'" >&2
    sed -nE 's/^(prefix|componentdir) = /\1=/p' Makefile
)

# check_installation PREFIX COMPONENT_FOLDER
check_installation() {
    local folders
    mapfile -t folders < <(folders_for "$1")
    make -s -C "$top_builddir" install DESTDIR="$stage" "${folders[@]}"
    [[ $(ls "$stage$2") == mca_coll_simx.so ]] || fail "$2 must get mca_coll_simx.so and nothing else"

    # Open MPI also looks in the user's home, which spares the system's folder.
    ln -sfn "$stage$2" "$TMPDIR/.openmpi/components"
    HOME=$TMPDIR on_node 2 --mca coll_simx_report 1 directed-tests known_number_of_calls
    (($(reported_calls allreduce) >= 1000)) || fail "the installed component is not chosen"

    make -s -C "$top_builddir" uninstall DESTDIR="$stage" "${folders[@]}"
    [[ -z $(find "$stage" ! -type d | tee /dev/stderr) ]] || fail "uninstalling leaves files behind"
}

[[ ! -e $top_srcdir/config.status ]] || skip "this needs a build outside the source folder"
mkdir "$TMPDIR/.openmpi"
check_installation /opt/simx /opt/simx/lib/openmpi
check_installation NONE "$("$OMPI_INFO" --parsable --path pkglibdir | sed -n 's/^path:pkglibdir://p')"
