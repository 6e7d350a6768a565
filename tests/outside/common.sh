# shellcheck shell=bash
# What the suites share: their settings, starting MPI programs and counting results.
#
#   SELECTION           simx (--mca coll simx,basic), beside (simx competes by priority) or stock
#   SIMX_COMPONENT_DIR  the folder of mca_coll_simx.so
#   OUTSIDE_DIR         where programs are cached and logs are kept
#   MPIRUN, MPICC       Open MPI's launcher and C compiler
#   ONLY                a regular expression; runs with other names are left out
#   TIME_LIMIT          seconds after which a run counts as hung

set -euo pipefail

here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
suite=$(basename "$0" .sh)

: "${SELECTION:=simx}" "${MPIRUN:=mpirun}" "${MPICC:=mpicc}" "${ONLY:=.}" "${TIME_LIMIT:=180}"
SIMX_COMPONENT_DIR=$(realpath -m "${SIMX_COMPONENT_DIR:-$here/../../build/.libs}")
OUTSIDE_DIR=$(realpath -m "${OUTSIDE_DIR:-$here/../../build/outside}")

export LC_ALL=C OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
# Probing for networks takes longer than most of the runs.
export OMPI_MCA_pml=${OMPI_MCA_pml:-ob1} OMPI_MCA_btl=${OMPI_MCA_btl:-self,vader}

die() {
    echo "$suite: $*" >&2
    exit 2
}

case $SELECTION in
simx | beside)
    [[ -f $SIMX_COMPONENT_DIR/mca_coll_simx.so ]] ||
        die "no mca_coll_simx.so in $SIMX_COMPONENT_DIR: build it, or set SIMX_COMPONENT_DIR"
    ;;
stock) ;;
*) die "SELECTION is '$SELECTION'; it must be simx, beside or stock" ;;
esac

# shellcheck source=config/debian.sh
source "$here/../../config/debian.sh"

logs=$OUTSIDE_DIR/logs/$suite-$SELECTION
rm -rf "$logs"
mkdir -p "$logs"
passed=0 failed=0 expected=0

# launch RANKS PROGRAM [ARGUMENT...]
launch() {
    local options=(--mca opal_mca_base_component_path "$SIMX_COMPONENT_DIR:SYSTEM_DEFAULT")
    case $SELECTION in
    simx) options+=(--mca coll "simx,basic") ;;
    stock) options=(--mca coll ^simx) ;;
    esac
    local command=("$MPIRUN" --oversubscribe "${options[@]}" -n "$@")
    echo "cd $PWD && ${command[*]}"
    timeout --foreground --verbose --kill-after 10 "$TIME_LIMIT" "${command[@]}" </dev/null
}

# launch_and_expect PATTERN RANKS PROGRAM [ARGUMENT...]
# Many programs exit with 0 whatever they find, so a line of their output must match too.
launch_and_expect() {
    local output status=0
    output=$(launch "${@:2}" 2>&1) || status=$?
    echo "$output"
    ((status == 0)) && grep -Eq "$1" <<<"$output"
}

# require_simx RANKS PROGRAM [ARGUMENT...]
# Open MPI carries on without a component that fails to load, and every run would pass.
require_simx() {
    [[ $SELECTION != stock ]] || return 0
    local row='\<(allreduce|alltoall[vw]?|barrier|bcast|reduce) +[[:alnum:]_]+ +[1-9][0-9]*\>'
    OMPI_MCA_coll_simx_report=1 launch_and_expect "$row" "$@" >"$logs/report.log" ||
        die "the first run failed, or simx served none of its calls: see $logs/report.log"
    echo "simx serves calls: see $logs/report.log"
}

wanted() { [[ $1 =~ $ONLY ]]; }

# Prints why the named run fails under this selection, if expected-failures lists it.
expected_cause() {
    awk -F ' *[|] *' -v run="$1" -v selection="$SELECTION" '
        $1 == run && selection ~ $2 { print ": " $3; found = 1 }
        END { exit !found }' "$here/expected-failures"
}

# check NAME COMMAND [ARGUMENT...]
# Counts the command's result, keeps its output if it fails, and sets `milliseconds`.
check() {
    local name=$1 log=$logs/${1//[^[:alnum:]_=-]/.}.log start=${EPOCHREALTIME/./}
    local verdict=PASS note=
    wanted "$name" || return 0
    "${@:2}" >"$log" 2>&1 || verdict=FAIL
    milliseconds=$(((${EPOCHREALTIME/./} - start) / 1000))
    if [[ $verdict == PASS ]]; then
        rm "$log"
        ((++passed))
    elif note=$(expected_cause "$name"); then
        verdict=XFAIL
        ((++expected))
    else
        note=": see $log"
        ((++failed))
    fi
    echo "$verdict $name ($milliseconds ms)$note"
}

summarise() {
    ((passed + failed + expected > 0)) || die "no run matches ONLY='$ONLY'"
    ((expected == 0)) || echo "$expected failed as expected"
    echo "$passed passed, $failed failed"
    ((failed == 0))
}
