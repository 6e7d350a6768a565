#!/bin/bash
# Runs applications that check their own answers, and times them beside stock Open MPI in
# ROUNDS interleaved rounds. The other settings are described in common.sh.

# shellcheck source-path=SCRIPTDIR source=common.sh
source "$(dirname "$0")/common.sh"

: "${ROUNDS:=1}"
[[ $ROUNDS =~ ^[1-9][0-9]*$ ]] || die "ROUNDS is '$ROUNDS'; it must be a positive integer"

install_packages scalapack-mpi-test python3-mpi4py-fft hpcc lammps
scalapack_tests=$(dirname "$(dpkg --listfiles scalapack-mpi-test | grep '/openmpi-tests/xdlu$')")

# scalapack RANKS PROGRAM
scalapack() {
    launch "$1" "$scalapack_tests/$2" | tee scalapack.out &&
        grep -Eq '^ *[1-9][0-9]* tests completed and passed' scalapack.out &&
        grep -Eq '^ *0 tests completed and failed' scalapack.out &&
        ! grep -q 'Bad MEMORY' scalapack.out
}

# enlarge INPUT ORDER
# Gives a ScaLAPACK input 20 matrices of that order, on the two grids of two ranks.
# The testers' fixed memory allows neither more nor much larger ones.
enlarge() {
    sed -Ei -e '/number of problems sizes/s/^[0-9]+/20/' -e "/values of [MN]\$/s/^[0-9]+/20*$2/" \
        -e '/number of blocking sizes/s/^[0-9]+/1/' \
        -e '/number of process grids/s/^[0-9]+/2/' \
        -e '/values of P$/s/.*/1 2/' -e '/values of Q$/s/.*/2 1/' "$1"
}

scalapack-lu() { scalapack 2 xdlu; }
scalapack-qr() { scalapack 2 xdqr; }
mpi4py-fft() { launch_and_expect 'are right' 2 /usr/bin/python3 -m mpi4py "$here/fft.py"; }
lammps() { launch_and_expect '^The energies are right' 2 lmp -log none -in "$here/rock-salt.lammps"; }

hpc-challenge() {
    rm -f hpccoutf.txt
    sed -E -e '/ Ps$/s/^[0-9]+/1/' -e '/ Ns$/s/^[0-9]+/2000/' \
        /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
    launch 2 hpcc && cat hpccoutf.txt && grep -qx Success=1 hpccoutf.txt &&
        ! grep -Eq 'FAILED|\(failed\)' hpccoutf.txt
}

# time_beside_stock APPLICATION
# Adds a row to `table` with the shortest time of each side, if all of its runs pass.
time_beside_stock() {
    local round side run=0 failed_before=$failed sides=(stock "$SELECTION") best=()
    for ((round = 1; round <= ROUNDS; ++round)); do
        for side in $((round % 2)) $((1 - round % 2)); do
            SELECTION=${sides[side]} check "$1 $((++run)) ${sides[side]}" "$1"
            best[side]=$((round == 1 || milliseconds < best[side] ? milliseconds : best[side]))
        done
    done
    ((failed > failed_before)) || table+=("$1 ${best[*]}")
}

print_table() {
    printf '\n%-14s %10s %10s %9s\n' application "stock (s)" "$SELECTION (s)" speed-up
    printf '%s\n' "${table[@]}" |
        awk 'NF { printf "%-14s %10.2f %10.2f %9.2f\n", $1, $2 / 1000, $3 / 1000, $2 / $3 }'
}

scratch=$(mktemp -d "$OUTSIDE_DIR/scratch.XXXXXX")
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
cp "$scalapack_tests"/*.dat .
# In the condition estimator the ranks sometimes take different branches, call different
# collectives and hang, under stock Open MPI too.
sed -i '/Test Cond. Est./s/^T/F/' LU.dat LLT.dat

require_simx 4 "$scalapack_tests/xdlu"
# ScaLAPACK's own inputs have grids of up to four ranks.
for program in x{s,d,c,z}{lu,llt,qr,inv,ls,hrd,trd,brd,dblu,dtlu,gblu,pbllt,ptllt}; do
    check "scalapack $program" scalapack 4 "$program"
done

enlarge LU.dat 220
enlarge QR.dat 280
table=()
for application in scalapack-lu scalapack-qr mpi4py-fft hpc-challenge lammps; do
    if wanted "$application"; then ONLY=. time_beside_stock "$application"; fi
done
print_table
summarise
