#!/bin/bash
# The manuals name every option, parameter, counter and algorithm that the product has.
# shellcheck source=tests/diagnosis/common.sh
source "${top_srcdir:?}/tests/diagnosis/common.sh"

# expect_documented FILE WORD...
expect_documented() {
    local text word
    text=$(sed -E 's/\\-/-/g; s/ collective _/<collective>_/' "$top_srcdir/$1")
    (($# > 3)) || fail "found only $(($# - 1)) names to look for in $1"
    for word in "${@:2}"; do
        grep -qw -- "$word" <<<"$text" || fail "$1 lacks $word"
    done
}

for tool in simx-bench simx-tune; do
    mapfile -t options < <("$tool" --help | grep -oE '^  --[a-z-]+' | tr -d ' ')
    expect_documented "man/$tool.1" "${options[@]}"
done

job "$OMPI_INFO" --param coll simx --level 9 --parsable >/dev/null
expect_output ':coll_simx_priority:value:45$'
expect_output ':coll_simx_allreduce_algorithm:enumerator:value:[0-9]+:lr$'
mapfile -t names < <(cut -d: -f5 "$output" | grep '^coll_simx_' |
    sed -E 's/^coll_simx_.*_(algorithm|segment_size|radix)$/coll_simx_<collective>_\1/' | sort -u)
expect_documented man/simx.7 "${names[@]}"
expect_documented docs/parameters.md "${names[@]}"
mapfile -t names < <(algorithms | cut -d' ' -f2 | sort -u)
expect_documented docs/algorithms.md "${names[@]}"
