#!/bin/bash
# In an Open MPI that it was not built for, simx says so once and leaves the job to the other components.
# tests/sites loads it into other real versions too.
# shellcheck source=tests/mpi/common.sh
source "${top_srcdir:?}/tests/mpi/common.sh"

for class in ompi_datatype_t ompi_op_t ompi_proc_t ompi_group_t; do
    steps_aside "another configuration of it \(the size of $class differs\)" \
        -x "LD_PRELOAD=$top_builddir/tests/mpi/.libs/other_layout.so" -x "TEST_CLASS=${class}_class" \
        directed-tests known_number_of_calls
done

mkdir "$TMPDIR/components"
OMPI_MCA_opal_mca_base_component_path=$TMPDIR/components:SYSTEM_DEFAULT
version=$("$OMPI_INFO" --parsable | sed -n 's/^ident://p')
LC_ALL=C sed "s/\x00$version\x00/\x00${version//[0-9]/9}\x00/g" "$SIMX_COMPONENT_DIR/mca_coll_simx.so" \
    >"$TMPDIR/components/mca_coll_simx.so"
steps_aside "loaded into Open MPI $version," directed-tests known_number_of_calls

# The loader finds its library through a link, but not after being copied away from it.
cp "$SIMX_COMPONENT_DIR/mca_coll_simx.so" "$TMPDIR/components"
steps_aside 'cannot be loaded here .*/components/libsimx.so' directed-tests known_number_of_calls
ln -sf "$SIMX_COMPONENT_DIR/mca_coll_simx.so" "$TMPDIR/components"
beside_stock on_node 2 --mca coll_simx_report 1 directed-tests known_number_of_calls
(($(reported_calls allreduce) >= 1000)) || fail "a link to the component does not serve"
