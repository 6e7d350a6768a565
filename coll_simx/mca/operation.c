/* Maps predefined operations and types to simx's kernels. Open MPI's own saturate some sums and mistake some signs. */
#include "mca/datatype.h"

#define INTEGER_OF(size)        \
    ((size) == 1   ? SIMX_INT8  \
     : (size) == 2 ? SIMX_INT16 \
     : (size) == 4 ? SIMX_INT32 \
     : (size) == 8 ? SIMX_INT64 \
                   : SIMX_OTHER_ELEMENT)
#define REAL_OF(size) ((size) == 4 ? SIMX_FLOAT : (size) == 8 ? SIMX_DOUBLE : SIMX_OTHER_ELEMENT)
#define REAL_PAIR_OF(size) ((size) == 4 ? SIMX_FLOAT_FLOAT : (size) == 8 ? SIMX_DOUBLE_DOUBLE : SIMX_OTHER_ELEMENT)

const simx_operator simx_operators[OMPI_OP_NUM_OF_TYPES] = {
    [OMPI_OP_MAX] = SIMX_MAX,   [OMPI_OP_MIN] = SIMX_MIN,       [OMPI_OP_SUM] = SIMX_SUM,
    [OMPI_OP_PROD] = SIMX_PROD, [OMPI_OP_LAND] = SIMX_LAND,     [OMPI_OP_LOR] = SIMX_LOR,
    [OMPI_OP_LXOR] = SIMX_LXOR, [OMPI_OP_BAND] = SIMX_BAND,     [OMPI_OP_BOR] = SIMX_BOR,
    [OMPI_OP_BXOR] = SIMX_BXOR, [OMPI_OP_MAXLOC] = SIMX_MAXLOC, [OMPI_OP_MINLOC] = SIMX_MINLOC};

static const simx_element elements[OMPI_OP_BASE_TYPE_MAX] = {
    [OMPI_OP_BASE_TYPE_INT8_T] = SIMX_INT8,
    [OMPI_OP_BASE_TYPE_UINT8_T] = SIMX_UINT8,
    [OMPI_OP_BASE_TYPE_INT16_T] = SIMX_INT16,
    [OMPI_OP_BASE_TYPE_UINT16_T] = SIMX_UINT16,
    [OMPI_OP_BASE_TYPE_INT32_T] = SIMX_INT32,
    [OMPI_OP_BASE_TYPE_UINT32_T] = SIMX_UINT32,
    [OMPI_OP_BASE_TYPE_INT64_T] = SIMX_INT64,
    [OMPI_OP_BASE_TYPE_UINT64_T] = SIMX_UINT64,
    [OMPI_OP_BASE_TYPE_LONG] = INTEGER_OF(sizeof(long)),
    [OMPI_OP_BASE_TYPE_UNSIGNED_LONG] = sizeof(long) == 8 ? SIMX_UINT64 : SIMX_UINT32,
    [OMPI_OP_BASE_TYPE_BYTE] = SIMX_UINT8,
    [OMPI_OP_BASE_TYPE_BOOL] = INTEGER_OF(sizeof(bool)),
    [OMPI_OP_BASE_TYPE_FLOAT] = SIMX_FLOAT,
    [OMPI_OP_BASE_TYPE_DOUBLE] = SIMX_DOUBLE,
    [OMPI_OP_BASE_TYPE_LONG_DOUBLE] = SIMX_LONG_DOUBLE,
    [OMPI_OP_BASE_TYPE_C_FLOAT_COMPLEX] = SIMX_FLOAT_COMPLEX,
    [OMPI_OP_BASE_TYPE_C_DOUBLE_COMPLEX] = SIMX_DOUBLE_COMPLEX,
    [OMPI_OP_BASE_TYPE_C_LONG_DOUBLE_COMPLEX] = SIMX_LONG_DOUBLE_COMPLEX,
    [OMPI_OP_BASE_TYPE_SHORT_INT] = SIMX_SHORT_INT,
    [OMPI_OP_BASE_TYPE_2INT] = SIMX_INT_INT,
    [OMPI_OP_BASE_TYPE_LONG_INT] = SIMX_LONG_INT,
    [OMPI_OP_BASE_TYPE_FLOAT_INT] = SIMX_FLOAT_INT,
    [OMPI_OP_BASE_TYPE_DOUBLE_INT] = SIMX_DOUBLE_INT,
    [OMPI_OP_BASE_TYPE_LONG_DOUBLE_INT] = SIMX_LONG_DOUBLE_INT,
    [OMPI_OP_BASE_TYPE_INTEGER] = INTEGER_OF(OMPI_SIZEOF_FORTRAN_INTEGER),
    [OMPI_OP_BASE_TYPE_REAL] = REAL_OF(OMPI_SIZEOF_FORTRAN_REAL),
    [OMPI_OP_BASE_TYPE_DOUBLE_PRECISION] = REAL_OF(OMPI_SIZEOF_FORTRAN_DOUBLE_PRECISION),
    [OMPI_OP_BASE_TYPE_LOGICAL] =
        OMPI_FORTRAN_VALUE_TRUE == 1 ? INTEGER_OF(OMPI_SIZEOF_FORTRAN_LOGICAL) : SIMX_OTHER_ELEMENT,
    [OMPI_OP_BASE_TYPE_2INTEGER] = OMPI_SIZEOF_FORTRAN_INTEGER == sizeof(int) ? SIMX_INT_INT : SIMX_OTHER_ELEMENT,
    [OMPI_OP_BASE_TYPE_2REAL] = REAL_PAIR_OF(OMPI_SIZEOF_FORTRAN_REAL),
    [OMPI_OP_BASE_TYPE_2DOUBLE_PRECISION] = REAL_PAIR_OF(OMPI_SIZEOF_FORTRAN_DOUBLE_PRECISION)};

simx_element simx_element_of(const ompi_datatype_t* type) {
    /* Open MPI takes MPI_Offset for unsigned, and Fortran's 16-byte reals for C's long double. */
    if (type == MPI_OFFSET) return INTEGER_OF(sizeof(MPI_Offset));
#if OMPI_HAVE_FORTRAN_REAL16 && OMPI_HAVE_FORTRAN_COMPLEX32
    if (type == MPI_REAL16) return SIMX_QUAD;
    if (type == MPI_COMPLEX32) return SIMX_QUAD_COMPLEX;
#endif
    if (!ompi_datatype_is_predefined(type) || type->id >= OMPI_DATATYPE_MAX_PREDEFINED) return SIMX_OTHER_ELEMENT;
    const int known = ompi_op_ddt_map[type->id];
    return known < 0 ? SIMX_OTHER_ELEMENT : elements[known];
}

void simx_host_apply(void* operation, const simx_type* type, const void* left, void* right, size_t count) {
    ompi_op_reduce(operation, (void*)left, right, count, type->handle);
}
