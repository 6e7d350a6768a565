# Builds MPICH's collective tests with Open MPI; run in MPICH's test/mpi, with bin/NAME as goals.
# MPICH's own configure script takes longer than this whole build.

features = STDARG_H STDINT_H STRING_H UNISTD_H LONG_DOUBLE LONG_LONG _BOOL \
           FLOAT__COMPLEX DOUBLE__COMPLEX LONG_DOUBLE__COMPLEX
persistent = Allgather Allgatherv Allreduce Alltoall Alltoallv Alltoallw Barrier Bcast Exscan \
             Gather Gatherv Reduce Reduce_scatter Reduce_scatter_block Scan Scatter Scatterv \
             $(addprefix Neighbor_,allgather allgatherv alltoall alltoallv alltoallw)

# Without TEST_NEIGHB_COLL the neighbourhood tests are empty for any MPI but MPICH.
compile = $(MPICC) -O1 -g -w -Iinclude -Idtpools/include $(features:%=-DHAVE_%) \
          -DTHREAD_PACKAGE_NAME=THREAD_PACKAGE_NONE -DUSE_LONG_DOUBLE_COMPLEX -DTEST_NEIGHB_COLL
support = util/mtest.o util/mtest_common.o util/mtest_single.o \
          $(patsubst %,dtpools/src/dtpools%.o,_attr _custom.corrected _desc _init_verify _misc) \
          dtpools/src/dtpools.o
configuration = include/mpitestconf.h dtpools/dtpoolsconf.h

.DELETE_ON_ERROR:
.SECONDARY:

bin/%: coll/%.c $(support) | bin
	$(compile) -o $@ $^ -lm

bin/nb%: coll/%.c $(support) | bin
	$(compile) -DUSE_MTEST_NBC -o $@ $^ -lm

bin/nonblocking2 bin/nonblocking3: bin/%: coll/%.corrected.c $(support) | bin
	$(compile) -o $@ $^ -lm

# Otherwise this one requires MPI_LXOR on floating-point types, which the standard does not
# define and Open MPI's bindings reject.
bin/oplxor: private compile += -DUSE_STRICT_MPI

# Two tests keep datatype handles in int arrays, and Open MPI's handles are pointers.
# The datatype generator calls constructors that MPI 3 removed.
%.corrected.c: %.c
	sed -E -e 's/int (\*(send|recv)types)/MPI_Datatype \1/' \
	    -e 's/MPI_Type_(hvector|hindexed|struct)\(/MPI_Type_create_\1(/' $< >$@

%.o: %.c $(configuration)
	$(compile) -c -o $@ $<

# Open MPI 4.1 has the persistent collectives only as an extension.
include/mpitestconf.h:
	{ printf '#include <mpi.h>\n#if OMPI_MAJOR_VERSION < 5\n#include <mpi-ext.h>\n'; \
	  printf '#define MPI_%s_init MPIX_%s_init\n' $(foreach name,$(persistent),$(name) $(name)); \
	  echo '#endif'; } >$@

dtpools/dtpoolsconf.h:
	touch $@

bin:
	mkdir $@
