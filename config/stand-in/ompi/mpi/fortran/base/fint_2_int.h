/* Open MPI's op.h includes this header, which distributions leave out, and needs one macro from it. */
#define OMPI_INT_2_FINT(value) ((MPI_Fint)(value))
