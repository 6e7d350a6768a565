#!/bin/bash
# Installing where configure says, with the manual and the module, being found by a plain mpirun, and uninstalling.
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

# check_manual FOLDER
check_manual() {
    local page link
    for page in "$1/README.md" "$1/CHANGELOG.md" "$1"/docs/*.md; do
        [[ -s $page ]] || fail "$page is missing"
        while read -r link; do
            [[ -s ${page%/*}/$link ]] || fail "$page links to $link, which is missing"
        done < <(grep -oP '\]\(\K[^):#]+(?=[)#])' "$page")
    done
}

# check_installation PREFIX COMPONENT_FOLDER
check_installation() {
    local folders share
    mapfile -t folders < <(folders_for "$1")
    make -s -C "$top_builddir" install DESTDIR="$stage" "${folders[@]}"
    [[ -s $stage$2/mca_coll_simx.so ]] || fail "$2 lacks the component"
    [[ -z $(find "$stage$2" -mindepth 1 ! -name '*simx.so') ]] || fail "$2 must get simx's shared objects alone"
    share=$stage$(printf '%s\n' "${folders[@]}" | sed -n 's/^prefix=//p')/share
    check_manual "$share/doc/simx"
    [[ -s $share/man/man7/simx.7 && -s $share/man/man1/simx-bench.1 ]] || fail "man pages are missing"
    grep -qF "{$2}" "$share"/simx/modulefiles/simx/* || fail "the module does not name $2"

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
