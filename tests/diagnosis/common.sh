# shellcheck shell=bash
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

PATH=$(realpath "$top_builddir/tests/diagnosis"):$(realpath "$top_builddir"):$PATH
# shellcheck disable=SC2034
rules=$TMPDIR/my.rules
# Many of these jobs fail on purpose, and mpirun would give each two seconds to end.
export OMPI_MCA_odls_base_sigkill_timeout=0

# expect_stop PATTERN COMMAND...: the job ends by itself, unsuccessfully, and says why.
expect_stop() {
    local status=0
    "${@:2}" || status=$?
    ((status != 77)) || exit 77
    ((status != 0)) || fail "the job ran"
    ((status != 124 && status != 137)) || fail "the job hung"
    expect_output "$1"
}

# expect_lines COUNT PATTERN
expect_lines() {
    (($(grep -cE -- "$2" "$output") == $1)) || fail "not exactly $1 lines match '$2'"
}

# expect_same_sums RANKS LAUNCH...: each LAUNCH, a command line up to the program, gives the digest of one node.
expect_same_sums() {
    local -x OMPI_MCA_coll_simx_reproducible=1
    local digest launch
    on_node "$1" scenario sums
    digest=$(grep '^digest' "$output")
    for launch in "${@:2}"; do
        $launch scenario sums
        expect_output "^$digest$"
    done
}
