ACLOCAL_AMFLAGS = -I config

AM_CPPFLAGS = -I$(srcdir)/include -I$(srcdir)/coll_simx
AM_CFLAGS = -std=gnu11 -Wall -Wextra $(WERROR)
# A fused multiply-add would make a product's bits depend on the processor.
# Unless told of traps, clang raises floating-point flags that the source does not.
# Without optimisation, GCC takes a coroutine's own operator new for a mismatch.
AM_CXXFLAGS = -std=c++20 -ffp-contract=off -ftrapping-math -Wall -Wextra -Wno-mismatched-new-delete $(WERROR)

AM_TESTS_ENVIRONMENT = export MPIRUN='$(MPIRUN)' OMPI_INFO='$(OMPI_INFO)' SIMX_COMPONENT_DIR='$(abs_builddir)/.libs' \
	top_srcdir='$(abs_srcdir)' top_builddir='$(abs_builddir)';

bin_PROGRAMS =
check_PROGRAMS =
check_LTLIBRARIES =
check_SCRIPTS =
TESTS =
CLEANFILES =
EXTRA_DIST = autogen.sh bootstrap config/debian.sh config/ompi-headers config/stand-in

# The manual keeps its folders, for the sake of its links.
pagesdir = $(docdir)/docs
plotsdir = $(pagesdir)/plots
dist_doc_DATA = CHANGELOG.md LICENSE README.md
dist_pages_DATA = $(wildcard $(srcdir)/docs/*.md)
dist_plots_DATA = $(wildcard $(srcdir)/docs/plots/*.svg)

include coll_simx/Makefile.inc
include tools/Makefile.inc
include tools/sim/Makefile.inc
include debian/Makefile.inc
include packaging/Makefile.inc
include tests/unit/Makefile.inc
include tests/mpi/Makefile.inc
include tests/components/Makefile.inc
include tests/model/Makefile.inc
include tests/tools/Makefile.inc
include tests/sim/Makefile.inc
include tests/rules/Makefile.inc
include tests/diagnosis/Makefile.inc
include tests/toolchains/Makefile.inc
include tests/outside/Makefile.inc
include tests/sites/Makefile.inc

DISTCLEANFILES = ompi-headers.log ompi-info.log
distclean-local:
	rm -rf ompi-headers
