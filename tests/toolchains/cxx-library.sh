#!/bin/bash
# The component and the tools use no C++ library but their own, and offer that to nobody.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

grep -q '^OWN_CXX_LIBRARY = .' "$top_builddir/Makefile" || skip "the compiler has no libstdc++.a"

for file in "$SIMX_COMPONENT_DIR"/*simx.so "$top_builddir"/simx-{bench,tune}; do
    nm --dynamic "$file" >"$output"
    ! grep -E ' [^w] (_Z|__gxx_)|@CXXABI' "$output" || fail "$file shares these symbols"
done

# simx throws and catches inside a C++ program.
echo 'no rule' >"$TMPDIR/rules"
! on_node 1 --mca coll_simx_rules_file "$TMPDIR/rules" random-calls --cases 1 || fail "the rules are accepted"
expect_output "simx: .*rules:1"

# No library is older than one that has only the first version.
echo 'GLIBCXX_3.4 {};' >"$TMPDIR/versions"
cc -shared -x c /dev/null -Wl,--version-script="$TMPDIR/versions" -o "$TMPDIR/libstdc++.so.6"
old=(env LD_LIBRARY_PATH="$TMPDIR${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}")
"${old[@]}" "$OMPI_INFO" --version || skip "this Open MPI needs libstdc++ itself"
on_node 2 --mca coll_simx_report 1 "${old[@]}" "$top_builddir/simx-bench" --collectives allreduce --sizes 8
(($(reported_calls allreduce) > 0)) || fail "simx has served no allreduce"
