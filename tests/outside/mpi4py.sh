#!/bin/bash
# Runs mpi4py's collective tests. The settings are described in common.sh.

# shellcheck source-path=SCRIPTDIR source=common.sh
source "$(dirname "$0")/common.sh"

install_packages python3-mpi4py python3-numpy
fetch_source mpi4py test "$OUTSIDE_DIR/mpi4py"
cd "$OUTSIDE_DIR/mpi4py"

# With -m mpi4py a rank that fails aborts the job, so its peers do not wait for the time limit.
python=(/usr/bin/python3 -m mpi4py)

require_simx 2 "${python[@]}" test_cco_buf.py
for ranks in 1 2 3 5; do
    for file in test_cco_*.py; do
        check "${file%.py} $ranks" \
            launch_and_expect 'Ran [1-9][0-9]* test' "$ranks" "${python[@]}" "$file" --failfast
    done
done
summarise
