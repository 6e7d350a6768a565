# shellcheck shell=bash
# Moves from the build folder to an empty one, or skips the test.
set -euo pipefail

program=$PWD/simx-sim
if [ ! -x "$program" ]; then
    echo "SKIP: simx-sim was not built, because SimGrid is missing (Debian: libsimgrid-dev)"
    exit 77
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

sim() { timeout 120 "$program" "$@"; }

fail() {
    echo "FAIL at line ${BASH_LINENO[-2]}: $1"
    cat out
    exit 1
}
runs() { sim "$@" >out || fail "simx-sim $* failed"; }
prints() { grep -Eq -- "$1" out || fail "no line matches $1"; }
refuses() {
    if sim "${@:2}" >out 2>&1; then fail "simx-sim ${*:2} succeeded"; fi
    prints "^simx-sim: .*$1"
}
