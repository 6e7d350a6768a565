# shellcheck shell=bash
# What every site does with simx's tarball.
set -euo pipefail
top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=config/debian.sh
. "$top/config/debian.sh"

as_user() {
    if ((EUID == 0)); then
        setpriv --reuid=nobody --regid=nogroup --clear-groups env HOME="$PWD" "$@"
    else
        "$@"
    fi
}

give_to_user() {
    ((EUID != 0)) || chown -R nobody: "$@"
}

# install_simx TARBALL FOLDER [configure options]: builds in FOLDER, which becomes the current one, and installs.
install_simx() {
    mkdir "$2"
    tar -xf "$1" -C "$2" --strip-components 1
    give_to_user "$2"
    cd "$2"
    as_user ./configure --enable-werror CFLAGS=-O2 CXXFLAGS=-O2 "${@:3}"
    as_user make -j "$(nproc)"
    as_user make -s install
}

# serves_calls [mpirun options]: the installed simx takes a job's calls.
serves_calls() {
    as_user timeout 300 mpirun --oversubscribe --mca pml ob1 --mca btl self,vader -np 2 --mca coll_simx_report 1 "$@" \
        ./simx-bench --collectives allreduce --sizes 8 --seconds 0.001 2>&1 | tee job.log
    grep -q '^allreduce .* built-in rule$' job.log
}

# check_mpi RESULTS: runs as whoever called, since test hosts need root. RESULTS gets the logs.
check_mpi() {
    local status=0
    make -j "$(nproc)" check-mpi VERBOSE=1 || status=$?
    rm -rf "$1"
    mkdir -p "$1"
    find tests \( -name '*.log' -o -name '*.trs' \) -exec cp -t "$1" {} +
    return $status
}
