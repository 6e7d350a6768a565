# Tests that run under mpirun. Each driver starts jobs of the programs below.

mpi_test_libraries = tests/mpi/libpml_watch.la tests/mpi/libsupport.la tests/mpi/devices/mca_accelerator_mock.la \
    tests/mpi/other_layout.la
mpi_test_programs = tests/mpi/device-checks tests/mpi/random-calls tests/mpi/directed-tests tests/mpi/seeking
check_LTLIBRARIES += $(mpi_test_libraries)
check_PROGRAMS += $(mpi_test_programs)

tests_mpi_libsupport_la_CPPFLAGS = $(MPI_CPPFLAGS)
tests_mpi_libsupport_la_LIBADD = tests/mpi/libpml_watch.la -ldl
tests_mpi_libsupport_la_SOURCES = \
    tests/mpi/support/buffer.cpp \
    tests/mpi/support/buffer.hpp \
    tests/mpi/support/call.cpp \
    tests/mpi/support/call.hpp \
    tests/mpi/support/checked_call.cpp \
    tests/mpi/support/checked_call.hpp \
    tests/mpi/support/communicator.cpp \
    tests/mpi/support/communicator.hpp \
    tests/mpi/support/device.cpp \
    tests/mpi/support/device.hpp \
    tests/mpi/support/dice.hpp \
    tests/mpi/support/harness.cpp \
    tests/mpi/support/harness.hpp \
    tests/mpi/support/layout.cpp \
    tests/mpi/support/layout.hpp \
    tests/mpi/support/operation.cpp \
    tests/mpi/support/operation.hpp \
    tests/mpi/support/predefined_operations.cpp \
    tests/mpi/support/traffic.cpp \
    tests/mpi/support/traffic.hpp

tests_mpi_random_calls_CPPFLAGS = $(MPI_CPPFLAGS)
tests_mpi_random_calls_LDADD = tests/mpi/libsupport.la $(MPI_LIBS)
tests_mpi_random_calls_SOURCES = tests/mpi/random/main.cpp

tests_mpi_directed_tests_CPPFLAGS = $(MPI_CPPFLAGS)
tests_mpi_directed_tests_LDADD = tests/mpi/libsupport.la $(MPI_LIBS)
tests_mpi_directed_tests_LDFLAGS = -pthread
tests_mpi_directed_tests_SOURCES = \
    tests/mpi/directed/address_space.cpp \
    tests/mpi/directed/containers.cpp \
    tests/mpi/directed/counter.cpp \
    tests/mpi/directed/counter.hpp \
    tests/mpi/directed/counters.cpp \
    tests/mpi/directed/datatypes.cpp \
    tests/mpi/directed/descriptors.cpp \
    tests/mpi/directed/directed.cpp \
    tests/mpi/directed/directed.hpp \
    tests/mpi/directed/duplicates.cpp \
    tests/mpi/directed/empty.cpp \
    tests/mpi/directed/fault_tolerance.cpp \
    tests/mpi/directed/floating_point.cpp \
    tests/mpi/directed/huge_array.hpp \
    tests/mpi/directed/interplay.cpp \
    tests/mpi/directed/large.cpp \
    tests/mpi/directed/large_counts.cpp \
    tests/mpi/directed/main.cpp \
    tests/mpi/directed/overlap.cpp \
    tests/mpi/directed/plain_call.cpp \
    tests/mpi/directed/plain_call.hpp \
    tests/mpi/directed/pool.cpp \
    tests/mpi/directed/progress.cpp \
    tests/mpi/directed/progress_thread.cpp \
    tests/mpi/directed/reductions.cpp \
    tests/mpi/directed/requests.cpp \
    tests/mpi/directed/resources.cpp \
    tests/mpi/directed/shared_counter.cpp \
    tests/mpi/directed/shared_counter.hpp \
    tests/mpi/directed/stack.cpp \
    tests/mpi/directed/strays.cpp \
    tests/mpi/directed/tags.cpp \
    tests/mpi/directed/truncation.cpp \
    tests/mpi/directed/usage.cpp \
    tests/mpi/directed/usage.hpp \
    tests/mpi/directed/valgrind.cpp

# The same tests as programs for the standard ABI.
if HAVE_STANDARD_ABI
mpi_test_libraries += tests/mpi/libsupport_abi.la
mpi_test_programs += tests/mpi/random-calls-abi tests/mpi/directed-tests-abi
endif
tests_mpi_libsupport_abi_la_CPPFLAGS = $(ABI_CPPFLAGS)
tests_mpi_libsupport_abi_la_LIBADD = $(tests_mpi_libsupport_la_LIBADD) $(OMPI_LIBS) -lmpi_abi
tests_mpi_libsupport_abi_la_SOURCES = $(tests_mpi_libsupport_la_SOURCES)
tests_mpi_random_calls_abi_CPPFLAGS = $(ABI_CPPFLAGS)
tests_mpi_random_calls_abi_LDADD = tests/mpi/libsupport_abi.la
tests_mpi_random_calls_abi_SOURCES = $(tests_mpi_random_calls_SOURCES)
tests_mpi_directed_tests_abi_CPPFLAGS = $(ABI_CPPFLAGS)
tests_mpi_directed_tests_abi_LDADD = tests/mpi/libsupport_abi.la
tests_mpi_directed_tests_abi_SOURCES = tests/mpi/directed/datatypes.cpp tests/mpi/directed/directed.cpp \
    tests/mpi/directed/duplicates.cpp tests/mpi/directed/large_counts.cpp tests/mpi/directed/main.cpp \
    tests/mpi/directed/plain_call.cpp tests/mpi/directed/usage.cpp

tests_mpi_libpml_watch_la_CFLAGS = $(mca_cflags)
tests_mpi_libpml_watch_la_SOURCES = tests/mpi/devices/mock.h tests/mpi/devices/pml_watch.c tests/mpi/devices/pml_watch.h

# Open MPI would take an object file with the long name for a component.
tests_mpi_devices_mca_accelerator_mock_la_SHORTNAME = mock
tests_mpi_devices_mca_accelerator_mock_la_CFLAGS = $(mca_cflags)
tests_mpi_devices_mca_accelerator_mock_la_LDFLAGS = -module -avoid-version -rpath $(abs_builddir)
tests_mpi_devices_mca_accelerator_mock_la_SOURCES = tests/mpi/devices/mock_accelerator.c

tests_mpi_device_checks_CPPFLAGS = $(MPI_CPPFLAGS)
tests_mpi_device_checks_LDADD = tests/mpi/libsupport.la $(MPI_LIBS)
tests_mpi_device_checks_SOURCES = tests/mpi/devices/checks.cpp tests/mpi/directed/counter.cpp \
    tests/mpi/directed/plain_call.cpp

tests_mpi_seeking_CFLAGS = $(mca_cflags)
tests_mpi_seeking_LDADD = $(MPI_LIBS) $(OMPI_LIBS)
tests_mpi_seeking_SOURCES = tests/mpi/seeking.c coll_simx/mca/index.c coll_simx/mca/packing.c

if HAVE_FORTRAN
fortran_programs = tests/mpi/fortran-calls
endif
check_SCRIPTS += $(fortran_programs)
tests/mpi/fortran-calls: tests/mpi/fortran_calls.f90
	$(AM_V_GEN)$(MKDIR_P) tests/mpi && $(MPIFORT) -J tests/mpi -o $@ $(srcdir)/tests/mpi/fortran_calls.f90
CLEANFILES += tests/mpi/fortran-calls tests/mpi/checks.mod

# -rpath makes Libtool build a shared object, which a test preloads.
tests_mpi_other_layout_la_CFLAGS = $(mca_cflags)
tests_mpi_other_layout_la_LDFLAGS = -module -avoid-version -rpath $(abs_builddir)
tests_mpi_other_layout_la_SOURCES = tests/mpi/other_layout.c

mpi_test_drivers = \
    tests/mpi/accelerator.sh \
    tests/mpi/adapt.sh \
    tests/mpi/address-space.sh \
    tests/mpi/algorithms.sh \
    tests/mpi/bits.sh \
    tests/mpi/containers.sh \
    tests/mpi/directed.sh \
    tests/mpi/fault-tolerance.sh \
    tests/mpi/fortran.sh \
    tests/mpi/large-counts.sh \
    tests/mpi/memory.sh \
    tests/mpi/mismatches.sh \
    tests/mpi/multi-node.sh \
    tests/mpi/namespaces.sh \
    tests/mpi/other-version.sh \
    tests/mpi/overlap.sh \
    tests/mpi/parameters.sh \
    tests/mpi/process-state.sh \
    tests/mpi/progress-thread.sh \
    tests/mpi/random.sh \
    tests/mpi/seeking.sh \
    tests/mpi/sessions.sh \
    tests/mpi/standard-abi.sh \
    tests/mpi/ucx.sh \
    tests/mpi/unknown-device.sh \
    tests/mpi/valgrind.sh
long_mpi_test_drivers = \
    tests/mpi/endurance.sh \
    tests/mpi/huge.sh \
    tests/mpi/install.sh
TESTS += $(mpi_test_drivers)
EXTRA_DIST += $(mpi_test_drivers) $(long_mpi_test_drivers) \
    tests/mpi/devices/common.sh tests/mpi/devices/mock_cuda.c tests/mpi/gpu.sh \
    tests/mpi/common.sh tests/mpi/fortran_calls.f90 tests/mpi/hosts tests/mpi/soak.sh

.PHONY: check-mpi check-gpu check-long soak
# This leaves the other tests' programs unbuilt.
check_mpi_only = check check_LTLIBRARIES='$(mpi_test_libraries)' check_PROGRAMS='$(mpi_test_programs)' \
	check_SCRIPTS='$(fortran_programs)'
check-mpi:
	@$(MAKE) $(AM_MAKEFLAGS) $(check_mpi_only) TESTS='$(mpi_test_drivers)'
check-gpu: mca_coll_simx.la tests/mpi/device-checks$(EXEEXT) tests/mpi/random-calls$(EXEEXT)
	@$(AM_TESTS_ENVIRONMENT) $(srcdir)/tests/mpi/gpu.sh
check-long: all tests/mpi/directed-tests$(EXEEXT)
	@$(AM_TESTS_ENVIRONMENT) set -e; for driver in $(long_mpi_test_drivers); do $(srcdir)/$$driver; echo "PASS: $$driver"; done

MINUTES = 20
soak: mca_coll_simx.la tests/mpi/random-calls$(EXEEXT)
	@$(AM_TESTS_ENVIRONMENT) $(srcdir)/tests/mpi/soak.sh '$(MINUTES)'
