if HAVE_SIMGRID
bin_PROGRAMS += simx-sim
dist_man_MANS += man/simx-sim.1
endif

simx_sim_SOURCES = \
	tools/bench/text.cpp \
	tools/bench/text.hpp \
	tools/sim/child.cpp \
	tools/sim/child.hpp \
	tools/sim/file.hpp \
	tools/sim/host.cpp \
	tools/sim/host.hpp \
	tools/sim/main.cpp \
	tools/sim/options.cpp \
	tools/sim/options.hpp \
	tools/sim/platform.cpp \
	tools/sim/platform.hpp \
	tools/sim/simulation.cpp \
	tools/sim/simulation.hpp \
	tools/sim/table.cpp \
	tools/sim/table.hpp \
	tools/sim/workload.cpp \
	tools/sim/workload.hpp
simx_sim_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tools $(SIMGRID_CFLAGS)
simx_sim_LDADD = libcore.la $(SIMGRID_LIBS)
