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
	tools/sim/job.cpp \
	tools/sim/job.hpp \
	tools/sim/main.cpp \
	tools/sim/node/caches.cpp \
	tools/sim/node/caches.hpp \
	tools/sim/node/cluster.cpp \
	tools/sim/node/cluster.hpp \
	tools/sim/node/counts.hpp \
	tools/sim/node/directory.cpp \
	tools/sim/node/directory.hpp \
	tools/sim/node/hardware.cpp \
	tools/sim/node/hardware.hpp \
	tools/sim/node/hooks.cpp \
	tools/sim/node/links.cpp \
	tools/sim/node/links.hpp \
	tools/sim/node/loopback.cpp \
	tools/sim/node/loopback.hpp \
	tools/sim/node/node.cpp \
	tools/sim/node/node.hpp \
	tools/sim/node/processor.cpp \
	tools/sim/node/processor.hpp \
	tools/sim/node/seam/support/processor.h \
	tools/sim/node/seating.cpp \
	tools/sim/node/seating.hpp \
	tools/sim/options.cpp \
	tools/sim/options.hpp \
	tools/sim/platform.cpp \
	tools/sim/platform.hpp \
	tools/sim/progress.cpp \
	tools/sim/progress.hpp \
	tools/sim/references/bandwidth_bound.cpp \
	tools/sim/references/bandwidth_bound.hpp \
	tools/sim/references/flag_tree.hpp \
	tools/sim/simulation.cpp \
	tools/sim/simulation.hpp \
	tools/sim/table.cpp \
	tools/sim/table.hpp \
	tools/sim/timing.hpp \
	tools/sim/workload.cpp \
	tools/sim/workload.hpp
simx_sim_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tools $(SIMGRID_CFLAGS) $(HWLOC_CFLAGS)
# The linker keeps the first copy of an inline function, so the order matters.
simx_sim_LDADD = $(sim_instrumented) libcore.la $(SIMGRID_LIBS) $(HWLOC_LIBS)
simx_sim_DEPENDENCIES = $(sim_instrumented) libcore.la
EXTRA_DIST += tools/sim/references/flag_tree.cpp

# What a simulated call runs is built again, to report to tools/sim/node/hooks.cpp; the rest comes from the product's
# library. Most of it is one file, for speed, but not the entry of a call, which would inline it all.
sim_entry = coll_simx/interface/communicator.cpp
sim_from_product = coll_simx/devices/% coll_simx/diagnostics/% coll_simx/placement/% %/builtin_rules.cpp %/file.cpp \
	%/kernels.cpp %/leaving.cpp %/operation.cpp %/registry.cpp %/rules_parser.cpp %/text.cpp
sim_framework = $(filter-out $(sim_entry) $(sim_from_product),$(filter %.cpp,$(framework_sources)))
# With quotes, a build in the source folder would find the files of tools/sim/node first.
tools/sim/framework.cpp: $(srcdir)/coll_simx/Makefile.inc $(srcdir)/tools/sim/Makefile.inc
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	printf '#ifndef __clang__\n#pragma GCC diagnostic ignored "-Wsubobject-linkage"\n#endif\n' >$@ && \
	printf '#include <%s>\n' $(patsubst coll_simx/%,%,$(sim_framework)) >>$@

# The counts must not depend on the user's optimisation or sanitizers, so this rule is written out.
sim_instrumented = $(patsubst %.cpp,tools/sim/instrumented/%.o, \
	coll_simx/all_algorithms.cpp tools/sim/framework.cpp $(sim_entry) tools/sim/references/flag_tree.cpp)
sim_seam = $(srcdir)/tools/sim/node/seam
sim_flags = -I$(sim_seam) -include $(sim_seam)/support/processor.h $(simx_sim_CPPFLAGS) $(DEFS) $(CPPFLAGS) \
	$(AM_CXXFLAGS) $(CXXFLAGS) -O2 -g0 -fno-lto -U_FORTIFY_SOURCE -fno-builtin-memcpy -fno-sanitize=all \
	-fsanitize=thread $(SIM_HOOK_FLAGS) -fsanitize-coverage=trace-pc -MMD -MP
$(sim_instrumented): tools/sim/instrumented/%.o: %.cpp
	$(AM_V_CXX)$(MKDIR_P) $(@D) && $(CXX) $(sim_flags) -c -o $@ $<
-include $(sim_instrumented:.o=.d)
CLEANFILES += tools/sim/framework.cpp $(sim_instrumented) $(sim_instrumented:.o=.d)
