#!/bin/bash
# refusals.sh SOURCE: what configure says to each mistake. It runs in a finished in-tree build for an Open MPI without
# internal headers, which was given SOURCE, and spoils that build.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

# refuses REASON [configure options]
refuses() {
    ! job ./configure --quiet --cache-file="$TMPDIR/cache" "${@:2}" || fail "configure succeeds"
    expect_output "^configure: error: .*$1"
}

# with_tool NAME SCRIPT COMMAND...: puts a folder first on PATH, in which one of Open MPI's tools is replaced.
with_tool() {
    local folder
    folder=$(mktemp -d)
    ln -s "$(command -v mpicc)" "$(command -v ompi_info)" "$folder"
    rm "$folder/$1"
    printf '#!/bin/sh\n%s\n' "$2" >"$folder/$1"
    chmod +x "$folder/$1"
    PATH=$folder:$PATH "${@:3}"
}

# Only the compiler's answers are kept.
grep -E '^(ac|am|lt)_cv_' config.log | grep -vE '^ac_cv_(env|path)_' >"$TMPDIR/cache"

refuses 'installs no internal headers; pass --with-ompi-source'
with_tool mpicc 'echo MPICH' refuses 'is not a working mpicc of Open MPI'
with_tool ompi_info "$(command -v ompi_info) \"\$@\" | sed s/dlopen:yes/dlopen:no/" refuses 'built with --disable-dlopen'
with_tool ompi_info "$(command -v ompi_info) \"\$@\" | sed s/version:full:.*/version:full:4.0.7/" refuses 'Open MPI 4.0.7, and'

refuses "there is no $TMPDIR/absent" --with-ompi-source="$TMPDIR/absent"
refuses 'cannot unpack' --with-ompi-source=README.md
refuses 'holds no source of Open MPI' --with-ompi-source=docs
mkdir -p "$TMPDIR/other/ompi/mca/coll"
touch "$TMPDIR/other/ompi/mca/coll/coll.h"
printf '%s\n' major=3 minor=1 release=6 greek= >"$TMPDIR/other/VERSION"
refuses 'is the source of Open MPI 3.1.6, but the installed one is' --with-ompi-source="$TMPDIR/other"

# The headers are kept from the first run, and now stand for the source of a patched library.
sed -i 's/^struct ompi_op_t {$/& void* patch;/' ompi-headers/ompi/op/op.h
refuses 'the size of ompi_op_t differs' --with-ompi-source="$1"
