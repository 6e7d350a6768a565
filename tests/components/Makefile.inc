# simx beside other components. These run with the MPI tests.

mpi_test_libraries += tests/components/mca_coll_vendor.la
tests_components_mca_coll_vendor_la_CFLAGS = $(mca_cflags)
tests_components_mca_coll_vendor_la_LDFLAGS = -module -avoid-version -rpath $(abs_builddir)
tests_components_mca_coll_vendor_la_LIBADD = $(OMPI_LIBS)
# Open MPI would try to load an object file whose name starts with mca_.
tests_components_mca_coll_vendor_la_SHORTNAME = test
tests_components_mca_coll_vendor_la_SOURCES = tests/components/vendor.c coll_simx/mca/slots.c

mpi_test_programs += tests/components/listed-calls
tests_components_listed_calls_CPPFLAGS = $(MPI_CPPFLAGS)
tests_components_listed_calls_LDADD = $(MPI_LIBS)
tests_components_listed_calls_SOURCES = tests/components/listed_calls.cpp

mpi_test_drivers += \
    tests/components/above.sh \
    tests/components/hosts.sh \
    tests/components/none.sh \
    tests/components/ofi.sh \
    tests/components/tuned.sh
EXTRA_DIST += tests/components/common.sh
