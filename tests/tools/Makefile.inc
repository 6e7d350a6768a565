TESTS += tests/tools/bench.sh
EXTRA_DIST += tests/tools/bench.sh

check_PROGRAMS += tests/tools/faulty-bench
tests_tools_faulty_bench_SOURCES = tests/tools/faulty_mpi.cpp
tests_tools_faulty_bench_CPPFLAGS = $(MPI_CPPFLAGS)
tests_tools_faulty_bench_LDADD = $(simx_bench_OBJECTS) $(MPI_LIBS)
tests_tools_faulty_bench_DEPENDENCIES = $(simx_bench_OBJECTS)
