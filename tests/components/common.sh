# shellcheck shell=bash
# shellcheck source=tests/diagnosis/common.sh
source "${top_srcdir:?}/tests/diagnosis/common.sh"

PATH=$(realpath "$top_builddir/tests/components"):$PATH
export OMPI_MCA_coll=^cuda # all others, as that wrapper is only in some builds
export OMPI_MCA_coll_simx_report=1

has_component() {
    [[ $("$OMPI_INFO" --parsable) == *"mca:$1:$2:"* ]]
}

# Runs a command with the component of vendor.c installed, at the priority of hcoll.
with_vendor() {
    OMPI_MCA_opal_mca_base_component_path=$(realpath "$top_builddir/tests/components/.libs"):$OMPI_MCA_opal_mca_base_component_path \
        "$@"
}

# Runs a command with simx above that component, and with the rules.
above_vendor() {
    OMPI_MCA_coll_simx_priority=95 OMPI_MCA_coll_simx_rules_file=$rules with_vendor "$@"
}

# expect_served COLLECTIVE COUNT: simx itself served that many calls.
expect_served() {
    (($(reported_calls "$1") == $2)) || fail "simx served $(reported_calls "$1") calls of $1, not $2"
}

# makes_varied_calls LAUNCH...: with a command line up to the program. Reductions are plain and fit one segment of han,
# as Open MPI's own components get others wrong.
makes_varied_calls() {
    local calls=({allreduce,iallreduce,allreduce_init,minimum,bcast,ibcast,scan}:{8,60000})
    "$@" listed-calls "${calls[@]}" idup "${calls[@]}" pair "${calls[@]}"
    "$@" random-calls --seed 70 --cases 80 --tame
}

# only_on_rank_1 VARIABLE=VALUE PROGRAM...
only_on_rank_1() {
    # shellcheck disable=SC2016
    on_node 2 sh -c '[ "$OMPI_COMM_WORLD_RANK" = 0 ] || export "$0"; exec "$@"' "$@"
}
