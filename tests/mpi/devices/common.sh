# shellcheck shell=bash
# Sourced by the drivers that put buffers into a device.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

unset OMPI_MCA_coll_simx_devices

# compare_with_stock SHORTEST LAUNCHER...: simx makes at most two copies more than stock's blocking call. The PML reads
# all that travels from devices, and writes it there, in messages of a whole block or of at least SHORTEST bytes.
compare_with_stock() {
    OMPI_MCA_coll=^simx "${@:2}" device-checks blocking_table >"$TMPDIR/stock" || { cat "$TMPDIR/stock" && false; }
    "${@:2}" device-checks table >"$TMPDIR/simx" || { cat "$TMPDIR/simx" && false; }
    awk -v least="$1" '
        BEGIN { print "collective form bytes copies stock %read %written shortest_message" }
        $1 != "row" { next }
        FILENAME ~ /stock$/ { stock[$2, $4] = $5; next }
        {
            good = ($2, $4) in stock && $5 <= stock[$2, $4] + 2 && $6 >= 100 && $7 >= 100 && ($8 >= $4 || $8 >= least)
            print $2, $3, $4, $5, stock[$2, $4], $6, $7, $8, good ? "" : "FAILED"
            failures += !good
            ++rows
        }
        END { exit failures > 0 || rows == 0 }' "$TMPDIR/stock" "$TMPDIR/simx" || fail "simx costs devices more than stock"
}

# shellcheck disable=SC2034 # The drivers use it.
readonly whole_blocks=$((1 << 30))
