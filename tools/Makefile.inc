bin_PROGRAMS += simx-bench simx-tune
dist_man_MANS = man/simx.7 man/simx-bench.1 man/simx-tune.1

# From the description of a call to its verified time, free of options and output.
measure_sources = \
	tools/bench/measure/cell.cpp \
	tools/bench/measure/cell.hpp \
	tools/bench/measure/choice.hpp \
	tools/bench/measure/collectives.cpp \
	tools/bench/measure/collectives.hpp \
	tools/bench/measure/communicators.cpp \
	tools/bench/measure/communicators.hpp \
	tools/bench/measure/controls.cpp \
	tools/bench/measure/controls.hpp \
	tools/bench/measure/datatypes.cpp \
	tools/bench/measure/datatypes.hpp \
	tools/bench/measure/handles.hpp \
	tools/bench/measure/layout.cpp \
	tools/bench/measure/layout.hpp \
	tools/bench/measure/measure.cpp \
	tools/bench/measure/measure.hpp \
	tools/bench/measure/operations.cpp \
	tools/bench/measure/operations.hpp \
	tools/bench/measure/pattern.cpp \
	tools/bench/measure/pattern.hpp \
	tools/bench/measure/probes.cpp \
	tools/bench/measure/probes.hpp \
	tools/bench/measure/timing.cpp \
	tools/bench/measure/timing.hpp \
	tools/bench/measure/workload.cpp \
	tools/bench/measure/workload.hpp \
	tools/bench/measure/world.cpp \
	tools/bench/measure/world.hpp

noinst_LIBRARIES = tools/libtools.a
tools_libtools_a_SOURCES = $(measure_sources) tools/bench/command_line.hpp tools/bench/text.cpp tools/bench/text.hpp
tools_libtools_a_CPPFLAGS = $(MPI_CPPFLAGS)

simx_bench_SOURCES = \
	tools/bench/compare.cpp \
	tools/bench/compare.hpp \
	tools/bench/csv.cpp \
	tools/bench/csv.hpp \
	tools/bench/main.cpp \
	tools/bench/options.cpp \
	tools/bench/options.hpp \
	tools/bench/plan.cpp \
	tools/bench/plan.hpp \
	tools/bench/plot.cpp \
	tools/bench/plot.hpp \
	tools/bench/results.cpp \
	tools/bench/results.hpp \
	tools/bench/run.cpp \
	tools/bench/run.hpp
simx_bench_CPPFLAGS = $(MPI_CPPFLAGS) -DPACKAGE_VERSION='"$(PACKAGE_VERSION)"'
simx_bench_LDADD = tools/libtools.a $(MPI_LIBS)
simx_bench_LDFLAGS = $(OWN_CXX_LIBRARY)

simx_tune_SOURCES = \
	tools/tune/main.cpp \
	tools/tune/output.cpp \
	tools/tune/output.hpp \
	tools/tune/search.cpp \
	tools/tune/search.hpp \
	tools/tune/tune.cpp \
	tools/tune/tune.hpp
simx_tune_CPPFLAGS = $(simx_bench_CPPFLAGS)
simx_tune_LDADD = $(simx_bench_LDADD)
simx_tune_LDFLAGS = $(OWN_CXX_LIBRARY)
