#!/bin/bash
# simx-bench as a user meets it: options, CSV, comparison, plot and errors. Runs in the build folder.
set -euo pipefail

build=$PWD
bench=$build/simx-bench
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# launch RANKS [MPIRUN OPTION]... PROGRAM [OPTION]...
launch() {
    timeout 120 "${MPIRUN:-mpirun}" --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader \
        --mca mpi_yield_when_idle 1 -np "$@" --seconds 1e-5
}
stock() { launch "$1" --mca coll ^simx "$bench" "${@:2}"; }
faulty() { launch 3 --mca coll ^simx "$build/tests/tools/faulty-bench" "$@"; }
simx() { launch 2 --mca opal_mca_base_component_path "$build/.libs:SYSTEM_DEFAULT" --mca coll simx,basic "$bench" "$@"; }
with_report() { OMPI_MCA_coll_simx_report=1 "$@" 2>&1; }

fail() {
    echo "FAIL at line ${BASH_LINENO[-2]}: $1"
    cat out
    exit 1
}
# Each of these leaves the command's output in the file "out", for the checks below them.
succeeds() { "$@" >out || fail "$* failed"; }
is_refused() {
    if "${@:2}" >out 2>&1; then fail "${*:2} succeeded"; fi
    has "$1"
}
has() { grep -Eq -- "$1" out || fail "no line matches $1"; }
has_lines() { [ "$(grep -Ec -- "$2" out)" = "$1" ] || fail "not exactly $1 lines match $2"; }

header=label,collective,variant,algorithm,ranks,bytes,microseconds,note
timed='[0-9]+\.[0-9]+'

echo "options, without mpirun"
succeeds "$bench" --help
has '^  --segment-size SIZES'
succeeds "$bench" --version
has '^simx-bench \(simx\) [0-9]'
is_refused "unknown option '--colour'" "$bench" --colour
is_refused '--sizes needs a value' "$bench" --sizes
is_refused "unexpected argument 'bcast'" "$bench" bcast
is_refused "'broadcast' is not one of .*bcast" "$bench" --collectives broadcast
is_refused "'4x' is not a whole number" "$bench" --sizes 8,4x
is_refused "'2GiB' is not between 1 and 1 GiB" "$bench" --sizes 2GiB
is_refused "'64:8' is not a rising range" "$bench" --sizes 64:8
is_refused "'nan' is not a number above 0" "$bench" --seconds nan
is_refused 'one line of UTF-8' "$bench" --label $'two\nlines'

echo "measuring"
succeeds stock 2 --sizes 8:1k:8,1MiB --collectives bcast
has_lines 4 "^bcast +auto +(8 B|64 B|512 B|1 MiB) +$timed$"
succeeds stock 3 --csv --collectives all --forms all --buffers all --sizes 5000
has "^$header$"
has_lines $((3 * (22 + 15))) ",auto,3,[0-9]+,$timed,$"
has_lines 0 'bcast,.*in_place'
succeeds stock 2 --csv --suite variants --sizes 64 --thread-multiple
for call in 'init,' 'pingpong,' 'limits,cache_line ' 'allreduce,2real maxloc ' 'allreduce,int band ' \
    'reduce,vector user_ordered ' 'alltoallw,subarray ' 'gatherv,sparse ' 'bcast,fresh '; do
    has ",${call}thread_multiple,.*,$timed,"
done
is_refused 'no combination of these options is a legal call' stock 2 --collectives allreduce --datatypes float --operations band
is_refused 'needs simx' stock 2 --algorithm lr
has_lines 1 '^simx-bench:'

echo "wrong results"
is_refused 'wrong result from allreduce of 8000 bytes .* call 1 at element 999$' faulty --collectives allreduce --sizes 8000
is_refused 'wrong result from alltoall .* call 2 ' faulty --collectives alltoall --sizes 64
is_refused 'wrong result from bcast vector' faulty --collectives bcast --datatypes vector --sizes 64
is_refused 'wrong result from reduce user_ordered' faulty --collectives reduce --operations user,user_ordered --sizes 4k
has '^reduce user +auto'

echo "forcing simx"
succeeds simx --csv --collectives allreduce --algorithm all --operations sum,user_ordered --sizes 4k
has ",allreduce,,auto,2,4096,$timed,$"
has ",allreduce,,lr,2,4096,$timed,$"
has ',allreduce,user_ordered,lr,2,4096,,does not apply$'
succeeds simx --csv --algorithm ompi_pipeline --segment-size 1k,2k --sizes 8k
has_lines 2 ",bcast,,ompi_pipeline segment=(1024|2048),2,8192,$timed,$"
succeeds simx --csv --collectives bcast --algorithm flat,knomial --radix 2,4 --sizes 8k
has_lines 2 ',bcast,,knomial radix=[24],'
has_lines 1 ',bcast,,flat'
has ',bcast,,flat,'
succeeds with_report simx --collectives allreduce --algorithm tree --sizes 4k
has '^allreduce +tree +[0-9]+ +4KiB .* forced$'
is_refused "'quick' is not one of .*lr" simx --collectives allreduce --algorithm quick

echo "comparing"
cat >a.csv <<EOF
$header
a,bcast,,auto,2,8,1,
a,allreduce,,auto,2,8,2,
a,init,,,2,0,1,
$header
a,bcast,,auto,2,8,90,
a,bcast,,auto,2,8,0.5,
EOF
printf '%s\r\n' "$header" b,bcast,,auto,2,8,8, b,allreduce,,auto,2,8,4, b,init,,,2,0,100, \
    c,bcast,,ring,2,8,18, c,allreduce,,ring,2,8,1, 'c,allreduce,,ring,2,64,,does not apply' >others.csv
succeeds "$bench" --compare a.csv others.csv
has '^bcast +2 +8 B +1.000 +8.000 +18.000 +8.00x$'
has '^a over b: geometric mean 4.00x of 2 cells; worst 2.00x in allreduce'
has '^a over c/ring: geometric mean 3.00x'
has '^a over the fastest other: geometric mean 2.00x of 2 cells; worst 0.50x in allreduce, 2 ranks, 8 B$'
is_refused 'shares no cell' "$bench" --compare a.csv
is_refused 'cannot read missing.csv: No such file' "$bench" --compare missing.csv
printf '%s\n' "$header" a,bcast,,auto,2,8,fast, >bad.csv
is_refused "bad.csv:2: 'fast' is not a time" "$bench" --compare bad.csv

echo "plotting"
succeeds "$bench" --plot all.svg a.csv others.csv
succeeds cat all.svg
has_lines 6 '<polyline'
succeeds "$bench" --plot one.svg --collectives bcast a.csv others.csv
succeeds cat one.svg
has_lines 3 '<polyline'
has '>c/ring</text>'
is_refused "'a.csv' does not end in .svg" "$bench" --plot a.csv others.csv
is_refused 'no times for scan' "$bench" --plot none.svg --collectives scan a.csv
is_refused 'cannot write nowhere/out.svg' "$bench" --plot nowhere/out.svg a.csv

echo "a label stays text"
succeeds stock 1 --csv --collectives bcast --sizes 8 --label '=A1,"<b>&'
has "^\"'=A1,\"\"<b>&\",bcast,"
cp out label.csv
succeeds "$bench" --plot label.svg label.csv
succeeds cat label.svg
has '>=A1,"&#60;b&#62;&#38;</text>'
