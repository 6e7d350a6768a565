#!/bin/bash
# simx-sim as a user meets it: the table, the options and the errors.
# shellcheck source=tests/sim/common.sh
. "$(dirname "$0")/common.sh"

time=' +[0-9]+\.[0-9]{2}'

runs --help
prints '^  --platform FILE'
runs --version
prints '^simx-sim \(simx\) [0-9]'

echo "the default cells"
runs --ranks 4
prints '^Simulated times'
[ "$(grep -Ec "^(allreduce|bcast|allgather|alltoall) .*B($time){6}x" out)" = 24 ] || fail "not 24 full rows"
# The last line is the geometric mean of the best selector's time over simx's.
awk '/ auto$/ { best = $5; for (i = 6; i <= 8; ++i) if ($i < best) best = $i; sum += log(best / $4); ++cells }
     END { exit !(/^over the best selector: [0-9]+\.[0-9][0-9]x$/ && (exp(sum / cells) - $5) ^ 2 < 1e-4) }' out ||
    fail "the last line is not the mean"

echo "every collective, and every algorithm, with checked results"
runs --ranks 13 --collectives all --sizes 8,24k --selectors none --algorithm all
runs --ranks 11 --ranks-per-node 3 --platform tcp --collectives all --sizes 8,24k --selectors none --algorithm all
prints 'stand in for shared memory'

echo "each row has its own forced values"
runs --ranks 16 --collectives allreduce --sizes 8 --selectors none --algorithm multiplying --radix 2,4
[ "$(awk '/radix=/ { print $4 }' out | sort -u | wc -l)" = 2 ] || fail "two radices take the same time"

echo "a selector that crashes is left out"
runs --ranks 10 --collectives alltoall --sizes 8 --selectors ompi --cfg smpi/alltoall:3dmesh
prints "^alltoall +8 B$time +(crashed|wrong) "
prints '^over the best selector: -$'

echo "a platform file, on which a message takes 2 us, and 1 ns for each byte and for 16 more"
cat >pair.xml <<'END'
<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="pair" prefix="n" suffix="" radical="0-1" speed="1Gf" bw="1GBps" lat="1us"/>
</platform>
END
runs --ranks 2 --platform pair.xml --collectives bcast --sizes 3984 --selectors none
prints '^bcast +3984 B +6\.00 '
echo 'bcast ompi_pipeline segment=8' >rules
runs --ranks 2 --platform pair.xml --collectives bcast --sizes 3984 --selectors none --rules rules
prints '^bcast +3984 B +[0-9]{3,}\.'
echo "a rule for full nodes passes over a rank per node"
echo 'bcast per_node=2- ompi_pipeline segment=8' >rules
runs --ranks 2 --platform pair.xml --collectives bcast --sizes 3984 --selectors none --rules rules
prints '^bcast +3984 B +6\.00 '
runs --ranks 3 --ranks-per-node 2 --platform pair.xml --collectives bcast --sizes 3984 --selectors none --rules rules
prints '^bcast +3984 B +[0-9]{3,}\.'
echo "a call that a rule leaves to another component has no time"
echo 'bcast,barrier nodes=2 none' >rules
runs --ranks 2 --platform pair.xml --collectives bcast,reduce --sizes 8 --selectors none --rules rules
prints '^bcast +8 B +none '
prints '^reduce +8 B +[0-9]'

echo "errors"
refuses '--ranks is missing'
refuses "--ranks: '0' is not a number" --ranks 0
refuses "unknown option '--nodes'" --nodes 4
refuses '--sizes: 12 is not a multiple of 8' --ranks 2 --sizes 12
refuses "'fastest' is not one of auto" --ranks 2 --algorithm fastest
refuses 'missing.xml: No such file' --ranks 2 --platform missing.xml
refuses 'cannot simulate the platform rules' --ranks 2 --platform rules
refuses 'it has 2 hosts, and 3 are needed' --ranks 3 --platform pair.xml
refuses 'missing.rules' --ranks 2 --rules missing.rules
