#!/bin/bash
# Forces every algorithm that ompi_info lists, checks its results, and finds it in the report.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

algorithms >"$TMPDIR/algorithms"
for pair in 'allgather loosely_lr' 'alltoall 3dmesh' 'alltoall rdb' 'allreduce lr' 'bcast ompi_pipeline'; do
    grep -qx "$pair" "$TMPDIR/algorithms" || fail "ompi_info does not list $pair"
done

# Keeps in `unseen` only the algorithms that the last job did not run.
strike_off_reported() {
    local collective
    for collective in "${!unseen[@]}"; do
        (($(reported_calls "$collective" "${unseen[$collective]}") == 0)) || unset "unseen[$collective]"
    done
}

# Some algorithms apply only across nodes.
launch=(on_hosts '2,3')
has_test_hosts || launch=(on_node 4)
untested=

# One job forces the n-th algorithm of every collective.
for ((round = 1; ; ++round)); do
    declare -A unseen=()
    options=(--mca coll_simx_report 1)
    while read -r collective algorithm; do
        unseen[$collective]=$algorithm
        options+=(--mca "coll_simx_${collective}_algorithm" "$algorithm")
    done < <(awk -v round="$round" '++seen[$1] == round' "$TMPDIR/algorithms")
    ((${#unseen[@]} > 0)) || break

    "${launch[@]}" "${options[@]}" random-calls --seed $((100 + round)) --cases 110
    strike_off_reported

    # The rest apply to few of the drawn cases.
    for collective in "${!unseen[@]}"; do
        "${launch[@]}" "${options[@]}" random-calls --collective "$collective" --cases 40
        strike_off_reported
    done
    for collective in "${!unseen[@]}"; do
        [[ ${launch[0]} == on_node ]] || fail "forcing $collective ${unseen[$collective]} has no effect"
        untested+=" $collective/${unseen[$collective]}"
    done
done
[[ -z $untested ]] || skip "without test hosts, these never ran:$untested"
