/* Maps predefined operations and types to simx's kernels. Open MPI's own saturate some sums and mistake some signs. */
#include "mca/datatype.h"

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
    [OMPI_OP_BASE_TYPE_BYTE] = SIMX_UINT8,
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
    [OMPI_OP_BASE_TYPE_LONG_DOUBLE_INT] = SIMX_LONG_DOUBLE_INT};

static simx_element signed_of(size_t size) {
    return size == 4   ? SIMX_INT32
           : size == 8 ? SIMX_INT64
           : size == 1 ? SIMX_INT8
           : size == 2 ? SIMX_INT16
                       : SIMX_OTHER_ELEMENT;
}

/* The library knows the widths of Fortran's types, whereas the headers may have been made without Fortran. */
static simx_element by_size(const ompi_datatype_t* type, int known) {
    const size_t size = type->super.size;
    switch (known) {
        case OMPI_OP_BASE_TYPE_BOOL:
        case OMPI_OP_BASE_TYPE_INTEGER:
        case OMPI_OP_BASE_TYPE_LOGICAL: return signed_of(size);
        case OMPI_OP_BASE_TYPE_REAL:
        case OMPI_OP_BASE_TYPE_DOUBLE_PRECISION:
            return size == 4 ? SIMX_FLOAT : size == 8 ? SIMX_DOUBLE : SIMX_OTHER_ELEMENT;
        case OMPI_OP_BASE_TYPE_2INTEGER: return size == 2 * sizeof(int) ? SIMX_INT_INT : SIMX_OTHER_ELEMENT;
        case OMPI_OP_BASE_TYPE_2REAL:
        case OMPI_OP_BASE_TYPE_2DOUBLE_PRECISION:
            return size == 8 ? SIMX_FLOAT_FLOAT : size == 16 ? SIMX_DOUBLE_DOUBLE : SIMX_OTHER_ELEMENT;
        default: break;
    }
    /* These have entries of their own only from 4.1.2 on. */
    if (type == MPI_UNSIGNED_LONG) return size == 8 ? SIMX_UINT64 : SIMX_UINT32;
    return type == MPI_LONG ? signed_of(size) : SIMX_OTHER_ELEMENT;
}

simx_element simx_element_of(const ompi_datatype_t* type) {
    /* Open MPI takes MPI_Offset for unsigned, and Fortran's 16-byte reals for C's long double. */
    if (type == MPI_OFFSET) return signed_of(sizeof(MPI_Offset));
#ifdef MPI_REAL16
    if (type == MPI_REAL16) return SIMX_QUAD;
    if (type == MPI_COMPLEX32) return SIMX_QUAD_COMPLEX;
#endif
    if (!ompi_datatype_is_predefined(type) || type->id >= OMPI_DATATYPE_MAX_PREDEFINED) return SIMX_OTHER_ELEMENT;
    const int known = ompi_op_ddt_map[type->id];
    return known < 0                               ? SIMX_OTHER_ELEMENT
           : elements[known] != SIMX_OTHER_ELEMENT ? elements[known]
                                                   : by_size(type, known);
}

void simx_host_apply(void* operation, const simx_type* type, const void* left, void* right, size_t count) {
    ompi_op_reduce(operation, (void*)left, right, count, type->handle);
}
