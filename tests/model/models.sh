#!/bin/bash
# Spin must accept each model, and reject each of its mutants.
set -euo pipefail

models=$(realpath "${top_srcdir:?}/tests/model")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# expect ERRORS NUMBER NAME: searches all states of the mutant with that number.
expect() {
    MUTANT=$2 ./pan -n -w20 >verdict || true
    if ! grep -q "errors: $1\$" verdict || grep -qE 'too small|invalid array index|out of memory' verdict; then
        cat verdict
        echo "FAILED: spin must find $1 errors in $3" >&2
        exit 1
    fi
    echo "ok: $3:$(grep -m1 -oE ' (assertion violated|invalid end state|[0-9]+ states, stored)' verdict)"
}

for model in ring stash opening ticket offer waking cells; do
    spin -a "$models/$model.pml"
    cc -w -DSAFETY -DVECTORSZ=2048 -o pan pan.c
    expect 0 0 "$model"
    number=0
    while read -r mutant; do
        expect 1 $((++number)) "$model with $mutant"
    done < <(sed -n 's/^mtype = { \(.*\) };$/\1/p' "$models/$model.pml")
    ((number > 0))
done
