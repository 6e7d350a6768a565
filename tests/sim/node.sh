#!/bin/bash
# The model of a node: that it follows the hardware, and what it counts for simx's default choices.
# shellcheck source=tests/sim/common.sh
. "$(dirname "$0")/common.sh"

small='package:2 l3:2 core:4'
# on NODE RANKS COLLECTIVES SIZES [OPTION]...
on() { runs --selectors none --warm-ups 4 --node "$1" --ranks "$2" --collectives "$3" --sizes "$4" "${@:5}"; }

# Evaluates an awk expression for each row, with the columns as variables.
each_row() {
    awk '$3 ~ /B$/ { time = $4; reference = $5; against = $6 + 0; transfers = $7; instructions = $8
                     rank = $9 + 0; link = $10 + 0; kind = $11; print ('"$1"') }' out
}
holds() { [ "$(each_row "$1" | sort -u)" = 1 ] || fail "not in every row: $1"; }

echo "the table"
runs --node "$small" --ranks 16 --collectives barrier,bcast --sizes 8,256k --selectors ompi --warm-ups 2
prints '^Simulated times in microseconds: 16 ranks on 1 nodes'
awk '$2 == 256 { bound = $8 + 0 } $3 == "B" { sum += log($7 / $4); ++cells }
     { third = second; second = last; last = $0 }
     END { split(third, flags, ": ")
           exit !(third ~ /^over the flag tree: [0-9]\.[0-9][0-9]x$/ && (exp(sum / cells) - flags[2]) ^ 2 < 4e-4 &&
                  second == "of the bandwidth bound: " bound "%" && last ~ /^over the best selector: [0-9.]+x$/) }' out ||
    fail "the last lines are not the means"
mv out first
runs --node "$small" --ranks 16 --collectives barrier,bcast --sizes 8,256k --selectors ompi --warm-ups 2
cmp first out || fail "a second run differs"

echo "two ranks take within 25% of what was measured on an EPYC"
# near_to MICROSECONDS SIZE [OPTION]...
near_to() {
    runs --selectors none --node epyc --ranks 2 --collectives allreduce --sizes "${@:2}"
    holds "time > 0.75 * $1 && time < 1.25 * $1"
}
near_to 0.15 8
near_to 2.12 32k
near_to 0.98 4k --map-by l3cache
near_to 4.10 32k --map-by l3cache # only once simx has found that streaming stores pay

echo "a message is a line that the writer takes and the reader fetches, over the distance between them"
on epyc 2 bcast 8
holds 'transfers == 2 && instructions > 400 && instructions < 1200'
near=$(each_row time)
on epyc 2 bcast 8 --map-by package
holds "transfers == 2 && (time - $near - 2 * (0.197 - 0.025)) ^ 2 < 0.02 ^ 2"
on "$small" 16 bcast 8 --algorithm kary --radix 1
holds 'transfers >= 15 && transfers <= 2 * 15'

echo "the busiest rank and link"
on "$small" 16 bcast 128k --algorithm flat
holds 'rank < 1.05 && kind == "cache-out" && link > 3.9 && link <= 4'
on "$small" 16 reduce 32k --algorithm flat
holds 'rank > 7.5 && rank < 8.5'
on "$small" 16 allreduce 256k --algorithm lr
holds 'rank < 1.05 && link < 1.05'

echo "data that exceeds the caches goes through memory"
on 'package:1 l3:1 core:8' 8 allgather 128k --warm-ups 1
holds 'kind != "memory"'
cached=$(each_row time)
on 'package:1 l3:1(size=1MB) core:8' 8 allgather 128k --warm-ups 1
holds "time > 1.3 * $cached"

echo "the bound is that of the busiest link: 4 x 12 blocks leave a cache at 25.6 GB/s, or 8 x 8 a node at 12.5"
on "$small" 16 alltoall 16k --warm-ups 1
holds '(reference - 48 * 16384 / 25600) ^ 2 < 1e-4'
on "$small" 16 alltoall 16k --warm-ups 1 --ranks-per-node 8
holds '(reference - 64 * 16384 / 12500) ^ 2 < 1e-4'
on xeon 6 allreduce,bcast,allgather,alltoall 256k --algorithm all --map-by package --warm-ups 1
holds 'time == "n/a" || (against > 0 && against <= 100)'

echo "simx sees only what the binding tells"
on "$small" 16 barrier 8 --algorithm leader --bind-to package
holds 'time > 0 && time != "n/a"'
on "$small" 16 barrier 8 --algorithm leader --bind-to none
holds 'time == "n/a"'

echo "every algorithm on full and partly filled nodes, with checked results"
on 'package:2 l3:2 core:3' 17 all 2k --algorithm all --warm-ups 1
prints '17 ranks on 2 nodes'

echo "a selector pays the platform's 4 us at either end between nodes, and within one only for a copy and a sum"
selector_takes() {
    runs --platform tcp --node epyc --warm-ups 1 --selectors ompi --cfg smpi/bcast:flattree "${@:2}"
    holds "(\$5 - $1) ^ 2 < (0.03 * $1) ^ 2"
}
selector_takes '(2 * 8 + 2 * 4)' --ranks 3 --ranks-per-node 2 --collectives bcast --sizes 8
selector_takes 0.17 --ranks 2 --collectives bcast --sizes 8
selector_takes '(0.17 + 8192 * (1 / 50 + 1 / 120 + 3 / 120 + 1 / 200) / 1000)' --ranks 2 --collectives reduce --sizes 8k

echo "the counts of the default choices on full nodes"
# The limits leave room for other compilers, with which the model counts up to half as many instructions again.
# at_most NODE RANKS COLLECTIVE SIZE TRANSFERS INSTRUCTIONS RANK LINK
at_most() {
    on "${@:1:4}" --warm-ups 2
    holds "transfers <= $5 && instructions <= $6 && rank <= $7 && link <= $8"
}
at_most epyc 128 barrier 8 12 6000 1.05 1.3
at_most epyc 128 allreduce 8 10 11000 1.1 1.1
at_most epyc 128 bcast 8 7 6500 3.8 4
at_most xeon 112 allreduce 8 11 11000 1.1 1.1
at_most xeon 112 reduce 8 7 7500 5.5 1.1
at_most xeon 112 allgather 8 15 17000 1.4 1.1
at_most xeon 112 bcast 64k 14 60000 1.2 1.1

echo "a long simulation shows its progress"
"$program" --node xeon --ranks 16 --collectives bcast --sizes 4k --warm-ups 1000000 >/dev/null 2>out &
for _ in $(seq 300); do if [ -s out ]; then break; else sleep 0.1; fi; done
kill $!
prints '^After [0-9]+ s: simx, bcast of 4 KiB \(cell 1 of 1\)$'

echo "errors"
refuses "--node: 'power' is not epyc, xeon or an hwloc synthetic topology" --ranks 2 --node power
refuses "--node: .* has more than 1024 cores" --ranks 2 --node 'package:1000 l3:1000 core:1000'
refuses "--node: .* has more than 1024 cores" --ranks 2 --node 'core:1025'
refuses '--ranks-per-node: 129 is more than the 128 cores of epyc' --ranks 256 --node epyc --ranks-per-node 129
refuses "--bind-to: 'socket' is not one of core, " --ranks 2 --node epyc --bind-to socket
refuses 'need --node' --ranks 2 --map-by numa
