# One program holds the core, the in-process host and all suites. CK_RUN_SUITE and CK_RUN_CASE narrow a run, and
# SIMX_TEST_SEED gives it other random choices.
unit_sources = \
	tests/unit/advisor.cpp \
	tests/unit/algorithms.cpp \
	tests/unit/counts.cpp \
	tests/unit/failures.cpp \
	tests/unit/floating_point.cpp \
	tests/unit/host/datatype.cpp \
	tests/unit/host/datatype.h \
	tests/unit/host/ledger.cpp \
	tests/unit/host/ledger.h \
	tests/unit/host/machine.cpp \
	tests/unit/host/machine.h \
	tests/unit/host/network.cpp \
	tests/unit/host/network.h \
	tests/unit/host/pools.cpp \
	tests/unit/host/pools.h \
	tests/unit/huge_elements.cpp \
	tests/unit/kernels.cpp \
	tests/unit/long_runs.cpp \
	tests/unit/memory.cpp \
	tests/unit/overlap.cpp \
	tests/unit/patterns.cpp \
	tests/unit/pool.cpp \
	tests/unit/shared_memory.cpp \
	tests/unit/strays.cpp \
	tests/unit/support/buffer.cpp \
	tests/unit/support/buffer.h \
	tests/unit/support/harness.cpp \
	tests/unit/support/harness.h \
	tests/unit/support/placements.cpp \
	tests/unit/support/placements.h \
	tests/unit/support/plan.cpp \
	tests/unit/support/plan.h \
	tests/unit/support/precompiled.h \
	tests/unit/support/trial.cpp \
	tests/unit/support/trial.h \
	tests/unit/threads.cpp \
	tests/unit/topology.cpp \
	tests/unit/trace.cpp
EXTRA_DIST += $(unit_sources)

# These rules are written out because Automake would put the user's optimisation last, and has no precompiled headers.
# The kernels are the product's own object, since their bits could depend on the optimiser.
unit_kernels = coll_simx/data/libcore_la-kernels.lo
unit_objects = coll_simx/all_algorithms.o \
	$(patsubst %.cpp,%.o,$(filter-out %/data/kernels.cpp,$(filter %.cpp,$(framework_sources) $(unit_sources))))
unit_flags = $(AM_CPPFLAGS) -I$(srcdir)/tests/unit $(CPPFLAGS) $(AM_CXXFLAGS) $(HWLOC_CFLAGS) $(HIGHWAY_CFLAGS) \
	$(CHECK_CFLAGS) -DSIMX_CHECK_INVARIANTS -Og -g1 -pthread -MMD -MP
unit_address = -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all
unit_thread = -fsanitize=thread
unit_plain = -USIMX_CHECK_INVARIANTS
unit_without_threads = $(foreach object,$(filter-out %/threads.o,$(unit_objects)), \
	$(if $(filter tests/unit/,$(dir $(object))),$(object)))

# $(call unit_build,NAME,OBJECTS TO LEAVE OUT,PART OF THE PRODUCT) has the rules for tests/unit/NAME/suites.
unit_build = \
	$(eval tests/unit/$1/precompiled.h.gch: tests/unit/support/precompiled.h; \
		$$(AM_V_CXX)$$(MKDIR_P) $$(@D) && $$(CXX) $$(unit_flags) $$(unit_$1) -x c++-header -c -o $$@ $$<) \
	$(eval $(addprefix tests/unit/$1/,$(unit_objects)): tests/unit/$1/%.o: %.cpp tests/unit/$1/precompiled.h.gch; \
		$$(AM_V_CXX)$$(MKDIR_P) $$(@D) && $$(CXX) $$(unit_flags) $$(unit_$1) -Itests/unit/$1 \
		-I$$(srcdir)/tests/unit/support -include precompiled.h -c -o $$@ $$<) \
	$(eval -include $(addprefix tests/unit/$1/,precompiled.h.d $(unit_objects:.o=.d))) \
	$(eval tests/unit/$1/suites: $(addprefix tests/unit/$1/,$(filter-out $2,$(unit_objects))) $3; \
		$$(AM_V_CXXLD)$$(LIBTOOL) --quiet --tag=CXX --mode=link $$(CXX) $$(unit_$1) -pthread $$(LDFLAGS) -o $$@ $$^ \
		$$(CHECK_LIBS) $$(HWLOC_LIBS))

if HAVE_CHECK
$(call unit_build,address,,$(unit_kernels)) $(call unit_build,thread,$(unit_without_threads),$(unit_kernels)):
# For other toolchains: the suites on the product's own core, without sanitizers.
$(call unit_build,plain,$(filter coll_simx/%,$(unit_objects)),libcore.la):
else
tests/unit/address/suites tests/unit/plain/suites tests/unit/thread/suites:
	@echo 'The unit tests need Check (Debian: check). Install it and run configure again.' >&2; exit 1
endif
check_SCRIPTS += tests/unit/address/suites
TESTS += tests/unit/address/suites

.PHONY: check-thorough check-threads clean-unit
check-thorough: tests/unit/address/suites
	SIMX_TEST_THOROUGH=1 $<
check-threads: tests/unit/thread/suites
	$<

clean-local: clean-unit
clean-unit:
	rm -rf tests/unit/address tests/unit/plain tests/unit/thread
