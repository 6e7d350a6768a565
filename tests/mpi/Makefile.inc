# Tests that run under mpirun. Each driver starts jobs of the programs below.

check_LTLIBRARIES += tests/mpi/libsupport.la
tests_mpi_libsupport_la_CPPFLAGS = $(MPI_CPPFLAGS)
tests_mpi_libsupport_la_SOURCES = \
    tests/mpi/support/buffer.cpp \
    tests/mpi/support/buffer.hpp \
    tests/mpi/support/call.cpp \
    tests/mpi/support/call.hpp \
    tests/mpi/support/checked_call.cpp \
    tests/mpi/support/checked_call.hpp \
    tests/mpi/support/communicator.cpp \
    tests/mpi/support/communicator.hpp \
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

check_PROGRAMS += tests/mpi/random-calls
tests_mpi_random_calls_CPPFLAGS = $(MPI_CPPFLAGS)
tests_mpi_random_calls_LDADD = tests/mpi/libsupport.la $(MPI_LIBS)
tests_mpi_random_calls_SOURCES = tests/mpi/random/main.cpp

check_PROGRAMS += tests/mpi/directed-tests
tests_mpi_directed_tests_CPPFLAGS = $(MPI_CPPFLAGS)
tests_mpi_directed_tests_LDADD = tests/mpi/libsupport.la $(MPI_LIBS)
tests_mpi_directed_tests_LDFLAGS = -pthread
tests_mpi_directed_tests_SOURCES = \
    tests/mpi/directed/containers.cpp \
    tests/mpi/directed/counters.cpp \
    tests/mpi/directed/directed.cpp \
    tests/mpi/directed/directed.hpp \
    tests/mpi/directed/empty.cpp \
    tests/mpi/directed/interplay.cpp \
    tests/mpi/directed/large.cpp \
    tests/mpi/directed/main.cpp \
    tests/mpi/directed/progress.cpp \
    tests/mpi/directed/reductions.cpp \
    tests/mpi/directed/requests.cpp \
    tests/mpi/directed/resources.cpp \
    tests/mpi/directed/truncation.cpp \
    tests/mpi/directed/usage.cpp \
    tests/mpi/directed/usage.hpp

check_SCRIPTS += tests/mpi/fortran-calls
tests/mpi/fortran-calls: tests/mpi/fortran_calls.f90
	$(AM_V_GEN)$(MKDIR_P) tests/mpi && $(MPIFORT) -J tests/mpi -o $@ $(srcdir)/tests/mpi/fortran_calls.f90
CLEANFILES += tests/mpi/fortran-calls tests/mpi/checks.mod

mpi_test_drivers = \
    tests/mpi/algorithms.sh \
    tests/mpi/containers.sh \
    tests/mpi/directed.sh \
    tests/mpi/fortran.sh \
    tests/mpi/huge.sh \
    tests/mpi/memory.sh \
    tests/mpi/multi-node.sh \
    tests/mpi/parameters.sh \
    tests/mpi/random.sh \
    tests/mpi/sessions.sh
TESTS += $(mpi_test_drivers)
EXTRA_DIST += $(mpi_test_drivers) tests/mpi/common.sh tests/mpi/hosts tests/mpi/fortran_calls.f90
