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
