tools_drivers = tests/tools/bench.sh tests/tools/manuals.sh tests/tools/tune.sh
TESTS += $(tools_drivers)
EXTRA_DIST += $(tools_drivers)

check_PROGRAMS += tests/tools/faulty-bench
tests_tools_faulty_bench_SOURCES = tests/tools/faulty_mpi.cpp
tests_tools_faulty_bench_CPPFLAGS = $(MPI_CPPFLAGS)
tests_tools_faulty_bench_LDADD = $(simx_bench_OBJECTS) $(simx_bench_LDADD)
tests_tools_faulty_bench_DEPENDENCIES = $(simx_bench_OBJECTS) tools/libtools.a

if HAVE_CHECK
check_PROGRAMS += tests/tools/tune-tests
TESTS += tests/tools/tune-tests
endif
tests_tools_tune_tests_SOURCES = tests/run_suite.hpp tests/tools/tune_tests.cpp tools/tune/output.cpp tools/tune/search.cpp
tests_tools_tune_tests_CXXFLAGS = $(AM_CXXFLAGS) $(CHECK_CFLAGS)
tests_tools_tune_tests_LDADD = tools/libtools.a $(CHECK_LIBS)
