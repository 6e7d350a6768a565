# The core needs only a host. The component adds Open MPI and Linux; the tests and the simulator bring their own.
core_sources = $(algorithm_sources) $(framework_sources)

algorithm_sources = \
	coll_simx/algorithms/algorithms.h \
	coll_simx/algorithms/allgather/bruck.cpp \
	coll_simx/algorithms/allgather/flat.cpp \
	coll_simx/algorithms/allgather/leader.cpp \
	coll_simx/algorithms/allgather/locality.cpp \
	coll_simx/algorithms/allgather/loosely_lr.cpp \
	coll_simx/algorithms/allgather/multiplying.cpp \
	coll_simx/algorithms/allreduce/circulant.cpp \
	coll_simx/algorithms/allreduce/flat.cpp \
	coll_simx/algorithms/allreduce/hierarchy.cpp \
	coll_simx/algorithms/allreduce/lr.cpp \
	coll_simx/algorithms/allreduce/multiplying.cpp \
	coll_simx/algorithms/allreduce/slices.cpp \
	coll_simx/algorithms/allreduce/star.cpp \
	coll_simx/algorithms/allreduce/tree.cpp \
	coll_simx/algorithms/alltoall/3dmesh.cpp \
	coll_simx/algorithms/alltoall/digits.cpp \
	coll_simx/algorithms/alltoall/direct.cpp \
	coll_simx/algorithms/alltoall/nodes.cpp \
	coll_simx/algorithms/alltoall/padded.cpp \
	coll_simx/algorithms/alltoall/rdb.cpp \
	coll_simx/algorithms/alltoall/slices.cpp \
	coll_simx/algorithms/alltoall/slices.h \
	coll_simx/algorithms/barrier/dissemination.cpp \
	coll_simx/algorithms/barrier/reducing.cpp \
	coll_simx/algorithms/bcast/flat.cpp \
	coll_simx/algorithms/bcast/hierarchy.cpp \
	coll_simx/algorithms/bcast/kary.cpp \
	coll_simx/algorithms/bcast/knomial.cpp \
	coll_simx/algorithms/bcast/ompi_pipeline.cpp \
	coll_simx/algorithms/bcast/postal.cpp \
	coll_simx/algorithms/bcast/scatter_allgather.cpp \
	coll_simx/algorithms/bcast/two_trees.cpp \
	coll_simx/algorithms/collectives.h \
	coll_simx/algorithms/elements/huge.cpp \
	coll_simx/algorithms/elements/wide.cpp \
	coll_simx/algorithms/gather/flat.cpp \
	coll_simx/algorithms/gather/knomial.cpp \
	coll_simx/algorithms/gather/leader.cpp \
	coll_simx/algorithms/gather/padded.cpp \
	coll_simx/algorithms/inter/between_groups.cpp \
	coll_simx/algorithms/neighbor/direct.cpp \
	coll_simx/algorithms/parts/circulant.cpp \
	coll_simx/algorithms/parts/circulant.h \
	coll_simx/algorithms/parts/exchange.h \
	coll_simx/algorithms/parts/fold.cpp \
	coll_simx/algorithms/parts/fold.h \
	coll_simx/algorithms/parts/hierarchy.cpp \
	coll_simx/algorithms/parts/hierarchy.h \
	coll_simx/algorithms/parts/padded.h \
	coll_simx/algorithms/parts/partners.h \
	coll_simx/algorithms/parts/trees.cpp \
	coll_simx/algorithms/parts/trees.h \
	coll_simx/algorithms/parts/window.h \
	coll_simx/algorithms/reduce/flat.cpp \
	coll_simx/algorithms/reduce/hierarchy.cpp \
	coll_simx/algorithms/reduce/knomial.cpp \
	coll_simx/algorithms/reduce/scatter_gather.cpp \
	coll_simx/algorithms/reduce/two_trees.cpp \
	coll_simx/algorithms/reduce_scatter/circulant.cpp \
	coll_simx/algorithms/reduce_scatter/flat.cpp \
	coll_simx/algorithms/reduce_scatter/hierarchy.cpp \
	coll_simx/algorithms/reduce_scatter/passes.cpp \
	coll_simx/algorithms/reduce_scatter/passes.h \
	coll_simx/algorithms/reduce_scatter/whole_vector.cpp \
	coll_simx/algorithms/scan/chain.cpp \
	coll_simx/algorithms/scan/doubling.cpp \
	coll_simx/algorithms/scan/flat.cpp \
	coll_simx/algorithms/scatter/flat.cpp \
	coll_simx/algorithms/scatter/knomial.cpp \
	coll_simx/algorithms/scatter/leader.cpp \
	coll_simx/algorithms/scatter/padded.cpp

framework_sources = \
	coll_simx/data/blocks.h \
	coll_simx/data/data.cpp \
	coll_simx/data/data.h \
	coll_simx/data/elements.h \
	coll_simx/data/kernels.cpp \
	coll_simx/data/kernels.h \
	coll_simx/data/operators.h \
	coll_simx/data/reduction.cpp \
	coll_simx/data/reduction.h \
	coll_simx/devices/devices.cpp \
	coll_simx/devices/devices.h \
	coll_simx/devices/moving.cpp \
	coll_simx/devices/reducing.cpp \
	coll_simx/diagnostics/check.cpp \
	coll_simx/diagnostics/check.h \
	coll_simx/diagnostics/observer.cpp \
	coll_simx/diagnostics/observer.h \
	coll_simx/diagnostics/others.cpp \
	coll_simx/diagnostics/others.h \
	coll_simx/diagnostics/report.cpp \
	coll_simx/diagnostics/report.h \
	coll_simx/engine/answers.cpp \
	coll_simx/engine/answers.h \
	coll_simx/engine/context.cpp \
	coll_simx/engine/context.h \
	coll_simx/engine/delivery.cpp \
	coll_simx/engine/delivery.h \
	coll_simx/engine/execution.cpp \
	coll_simx/engine/execution.h \
	coll_simx/engine/executions.cpp \
	coll_simx/engine/executions.h \
	coll_simx/engine/executor.h \
	coll_simx/engine/message.cpp \
	coll_simx/engine/message.h \
	coll_simx/engine/pour.cpp \
	coll_simx/engine/pour.h \
	coll_simx/engine/process.h \
	coll_simx/engine/receive.cpp \
	coll_simx/engine/receive.h \
	coll_simx/engine/request_names.cpp \
	coll_simx/engine/request_names.h \
	coll_simx/engine/scheduler.cpp \
	coll_simx/engine/scheduler.h \
	coll_simx/engine/send.cpp \
	coll_simx/engine/send.h \
	coll_simx/engine/sequence.h \
	coll_simx/engine/strays.cpp \
	coll_simx/engine/strays.h \
	coll_simx/engine/tags.h \
	coll_simx/engine/task.h \
	coll_simx/engine/team.cpp \
	coll_simx/engine/team.h \
	coll_simx/interface/arguments.h \
	coll_simx/interface/communicator.cpp \
	coll_simx/interface/communicator.h \
	coll_simx/interface/dispatcher.cpp \
	coll_simx/interface/dispatcher.h \
	coll_simx/interface/leaving.cpp \
	coll_simx/interface/operation.cpp \
	coll_simx/interface/process.cpp \
	coll_simx/interface/process.h \
	coll_simx/node/advisor.cpp \
	coll_simx/node/advisor.h \
	coll_simx/node/cell.h \
	coll_simx/node/channel.h \
	coll_simx/node/inbox.cpp \
	coll_simx/node/inbox.h \
	coll_simx/node/layout.cpp \
	coll_simx/node/layout.h \
	coll_simx/node/node.cpp \
	coll_simx/node/node.h \
	coll_simx/node/outbox.cpp \
	coll_simx/node/outbox.h \
	coll_simx/node/pool.cpp \
	coll_simx/node/pool.h \
	coll_simx/node/region.cpp \
	coll_simx/node/region.h \
	coll_simx/node/stash.cpp \
	coll_simx/node/stash.h \
	coll_simx/node/ticket.h \
	coll_simx/placement/domains.cpp \
	coll_simx/placement/groups.cpp \
	coll_simx/placement/groups.h \
	coll_simx/placement/locating.cpp \
	coll_simx/placement/locating.h \
	coll_simx/selection/builtin_rules.cpp \
	coll_simx/selection/collectives.cpp \
	coll_simx/selection/decision.cpp \
	coll_simx/selection/decision.h \
	coll_simx/selection/registry.cpp \
	coll_simx/selection/registry.h \
	coll_simx/selection/rules.cpp \
	coll_simx/selection/rules.h \
	coll_simx/selection/rules_parser.cpp \
	coll_simx/selection/rules_parser.h \
	coll_simx/support/allowance.h \
	coll_simx/support/arena.cpp \
	coll_simx/support/arena.h \
	coll_simx/support/file.cpp \
	coll_simx/support/file.h \
	coll_simx/support/invariant.h \
	coll_simx/support/list.h \
	coll_simx/support/optional_lock.h \
	coll_simx/support/processor.h \
	coll_simx/support/text.cpp \
	coll_simx/support/text.h \
	coll_simx/topology/levels.h \
	coll_simx/topology/mesh.cpp \
	coll_simx/topology/mesh.h \
	coll_simx/topology/ring.cpp \
	coll_simx/topology/ring.h \
	coll_simx/topology/tree.cpp \
	coll_simx/topology/tree.h \
	include/simx/call.h \
	include/simx/core.h \
	include/simx/host.h

# The algorithms are compiled as one file, since each alone would spend most of its time on the same headers.
# GCC takes included files for headers, where the frame of a coroutine with a lambda would deserve its warning.
coll_simx/all_algorithms.cpp: $(srcdir)/coll_simx/Makefile.inc
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	printf '#ifndef __clang__\n#pragma GCC diagnostic ignored "-Wsubobject-linkage"\n#endif\n' >$@ && \
	printf '#include "%s" // NOLINT\n' $(patsubst coll_simx/%,%,$(filter %.cpp,$(algorithm_sources))) >>$@
CLEANFILES += coll_simx/all_algorithms.cpp
EXTRA_DIST += $(algorithm_sources)

noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES = $(framework_sources)
nodist_libcore_la_SOURCES = coll_simx/all_algorithms.cpp
libcore_la_CXXFLAGS = $(AM_CXXFLAGS) $(HWLOC_CFLAGS) $(HIGHWAY_CFLAGS) -fvisibility=hidden -fno-plt
libcore_la_LIBADD = $(HWLOC_LIBS)

mca_cflags = $(AM_CFLAGS) $(OMPI_CPPFLAGS) -idirafter $(srcdir)/config/stand-in -fvisibility=hidden -fno-plt
component_LTLIBRARIES = libsimx.la mca_coll_simx.la

mca_coll_simx_la_SOURCES = coll_simx/mca/loader.c coll_simx/mca/output.c
mca_coll_simx_la_CFLAGS = $(mca_cflags)
mca_coll_simx_la_LIBADD = -ldl -lpthread
mca_coll_simx_la_LDFLAGS = -module -avoid-version -Wl,-z,defs
EXTRA_mca_coll_simx_la_DEPENDENCIES = libsimx.la

libsimx_la_SOURCES = \
	coll_simx/linux/memory.cpp \
	coll_simx/linux/memory.h \
	coll_simx/linux/unloading.cpp \
	coll_simx/mca/above.c \
	coll_simx/mca/above.h \
	coll_simx/mca/agreement.c \
	coll_simx/mca/agreement.h \
	coll_simx/mca/attachment.c \
	coll_simx/mca/attachment.h \
	coll_simx/mca/attributes.h \
	coll_simx/mca/below.c \
	coll_simx/mca/below.h \
	coll_simx/mca/collectives.c \
	coll_simx/mca/collectives.h \
	coll_simx/mca/compat.h \
	coll_simx/mca/component.c \
	coll_simx/mca/construction.c \
	coll_simx/mca/construction.h \
	coll_simx/mca/cuda.h \
	coll_simx/mca/datatype.h \
	coll_simx/mca/description.h \
	coll_simx/mca/devices.c \
	coll_simx/mca/devices.h \
	coll_simx/mca/exchange.c \
	coll_simx/mca/exchange.h \
	coll_simx/mca/fit.h \
	coll_simx/mca/index.c \
	coll_simx/mca/locality.c \
	coll_simx/mca/locality.h \
	coll_simx/mca/module.c \
	coll_simx/mca/module.h \
	coll_simx/mca/operation.c \
	coll_simx/mca/output.c \
	coll_simx/mca/output.h \
	coll_simx/mca/packing.c \
	coll_simx/mca/parameters.c \
	coll_simx/mca/parameters.h \
	coll_simx/mca/pml_type.c \
	coll_simx/mca/pools.c \
	coll_simx/mca/pools.h \
	coll_simx/mca/progress.c \
	coll_simx/mca/progress.h \
	coll_simx/mca/report.c \
	coll_simx/mca/report.h \
	coll_simx/mca/request.c \
	coll_simx/mca/request.h \
	coll_simx/mca/slots.c \
	coll_simx/mca/slots.h \
	coll_simx/mca/state.c \
	coll_simx/mca/state.h \
	coll_simx/mca/tags.c \
	coll_simx/mca/tags.h \
	coll_simx/mca/transport.c \
	coll_simx/mca/tuned.c \
	coll_simx/mca/tuned.h
libsimx_la_CFLAGS = $(mca_cflags)
libsimx_la_CXXFLAGS = $(libcore_la_CXXFLAGS)
libsimx_la_LIBADD = libcore.la $(OMPI_LIBS) -ldl -lpthread
# Everything but the component stays hidden, so that the program's symbols never take the place of simx's.
libsimx_la_LDFLAGS = -module -avoid-version -Wl,-z,defs -Wl,--version-script=$(srcdir)/coll_simx/exports.map \
	$(OWN_CXX_LIBRARY)
EXTRA_DIST += coll_simx/exports.map

# Open MPI loads the shared objects itself, and has no use for Libtool's descriptions.
install-data-hook:
	rm -f '$(DESTDIR)$(componentdir)/mca_coll_simx.la' '$(DESTDIR)$(componentdir)/libsimx.la'
uninstall-hook:
	rm -f '$(DESTDIR)$(componentdir)/mca_coll_simx.so' '$(DESTDIR)$(componentdir)/libsimx.so'
