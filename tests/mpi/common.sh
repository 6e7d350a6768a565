# shellcheck shell=bash
# Sourced by every driver. `make check` provides the variables below; a driver stops at its first failure.
set -euo pipefail
shopt -s inherit_errexit
: "${MPIRUN:?}" "${OMPI_INFO:?}" "${SIMX_COMPONENT_DIR:?}" "${top_srcdir:?}" "${top_builddir:?}"

PATH=$(realpath "$top_builddir/tests/mpi"):$PATH
# Without opal_ in front, Open MPI 5 hands the path to PMIx too, which complains about it.
export OMPI_MCA_opal_mca_base_component_path=$SIMX_COMPONENT_DIR:SYSTEM_DEFAULT
export OMPI_MCA_coll=simx,basic
export OMPI_MCA_coll_simx_devices=none # whatever GPU this machine has

TMPDIR=$(mktemp -d)
export TMPDIR
trap 'rm -rf "$TMPDIR"' EXIT
output=$TMPDIR/output

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

skip() {
    echo "skipped: $*" >&2
    exit 77
}

# Logs a job and keeps what it prints in $output.
job() {
    echo "--- $*"
    timeout --kill-after=10 1200 "$@" </dev/null 2>&1 | tee "$output"
}

# on_node RANKS [mpirun options] PROGRAM...
on_node() {
    job "$MPIRUN" --allow-run-as-root --oversubscribe --mca pml "${pml:-ob1}" --mca btl "${btl:-self,vader}" -np "$@"
}

# on_hosts RANKS,RANKS,... [mpirun options] PROGRAM...
on_hosts() {
    job "$top_srcdir/tests/mpi/hosts" "$@"
}

has_test_hosts() {
    "$top_srcdir/tests/mpi/hosts" 1 true
}

# is_open_mpi MAJOR_VERSION
is_open_mpi() {
    [[ $("$OMPI_INFO" --version) == "Open MPI v$1."* ]]
}

# needs_open_mpi_5 FEATURE
needs_open_mpi_5() {
    ! is_open_mpi 4 || skip "Open MPI 4 has no $1"
}

# needs_memory GIBIBYTES
needs_memory() {
    local available
    available=$(awk '$1 == "MemAvailable:" { print int($2 / 2 ^ 20) }' /proc/meminfo)
    ((available >= $1)) || skip "this needs $1 GiB of memory, and $available are available"
}

# Runs a command with simx merely installed beside Open MPI's own components.
beside_stock() (
    unset OMPI_MCA_coll
    "$@"
)

# Runs a command with Open MPI's own transport kept from reading a peer's memory.
without_single_copy() {
    OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_smsc=^cma,knem,xpmem "$@"
}

# reported_calls COLLECTIVE [ALGORITHM]: the number of calls in the last job's report.
reported_calls() {
    awk -v collective="$1" -v algorithm="${2:-}" '
        $1 == collective && (algorithm == "" || $2 == algorithm) && $3 ~ /^[0-9]+$/ { calls += $3 }
        END { print calls + 0 }' "$output"
}

expect_output() {
    grep -qE -- "$1" "$output" || fail "the output lacks '$1'"
}

lines_with() {
    grep -c -- "$1" "$output" || true
}

# is_left_behind INODE PATH, as /proc/PID/maps gave them.
is_left_behind() {
    if [[ $2 == /SYSV* ]]; then
        awk -v id="$1" '$2 == id { found = 1 } END { exit !found }' /proc/sysvipc/shm
    else
        [[ -e ${2% (deleted)} ]]
    fi
}

# Looks for the shared memory that the last job listed. Ranks that were killed may outlast mpirun by a moment.
expect_nothing_left() {
    local inode path deadline=$((SECONDS + 20))
    expect_output '^mapped [0-9]+ (/SYSV|/dev/shm/simx-)'
    while read -r _ inode path; do
        while is_left_behind "$inode" "$path"; do
            ((SECONDS < deadline)) || fail "$path is left behind"
            sleep 0.1
        done
    done < <(grep '^mapped ' "$output" | sort -u)
}

# shares_memory [mpirun options] [WRAPPER...] PROGRAM: the ranks use shared memory, keep it private, and leave nothing.
shares_memory() {
    without_single_copy on_node 2 "$@" shared_memory_is_used only_the_user_can_open_the_memory
    expect_nothing_left
}

# ends_cleanly [WRAPPER...] PROGRAM: a job that is ended by force leaves nothing.
ends_cleanly() {
    local ending
    for ending in a_rank_is_killed mpirun_is_interrupted; do
        if on_node 3 "$@" "$ending"; then
            fail "the job succeeds in $ending"
        fi
        (($(lines_with FAILED) == 0)) || fail "ranks carry on in $ending"
        expect_nothing_left
    done
}

# Prints "collective algorithm" for each algorithm that ompi_info lists.
algorithms() {
    "$OMPI_INFO" --param coll simx --level 9 --parsable | awk -F: '
        $5 ~ /^coll_simx_.*_algorithm$/ && $6 == "enumerator" && $NF != "auto" && $NF != "none" {
            gsub(/^coll_simx_|_algorithm$/, "", $5)
            print $5, $NF
        }'
}

# steps_aside REASON [mpirun options] PROGRAM...: the job runs without simx, which gives the reason in one line.
steps_aside() {
    beside_stock on_node 3 --mca coll_simx_report 1 "${@:2}"
    expect_output "^simx: built for Open MPI .* but .*$1.* so it steps aside"
    (($(lines_with simx) == 1)) || fail "there is more than one line about simx"
}
