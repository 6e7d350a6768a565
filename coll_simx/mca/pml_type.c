/* Where Open MPI's convertor would misplace data, the PML gets a mended copy of the datatype. */
#include "mca/description.h"

/* An empty member can widen a struct's extent and leave it marked as having no gaps. */
static bool hides_gap(const simx_type* type) {
    return ((const ompi_datatype_t*)type->handle)->super.flags & OPAL_DATATYPE_FLAG_NO_GAPS &&
           type->extent != (ptrdiff_t)type->size;
}

static bool has_odd_stride(entry at) {
    enum { LONGEST_SHORT_RUN = 8 };
    return COMPAT_CONVERTOR_ROUNDS_STRIDES && !is_loop(at) && !is_end(at) && at->elem.count > 1 &&
           at->elem.blocklen <= LONGEST_SHORT_RUN && at->elem.extent % (ptrdiff_t)basic_size(at) != 0;
}

static bool has_odd_strides(const dt_type_desc_t* description) {
    for (size_t i = 0; i < description->used; ++i)
        if (has_odd_stride(&description->desc[i])) return true;
    return false;
}

static void describe_odd_strides_as_bytes(dt_type_desc_t* description) {
    for (dt_elem_desc_t* at = description->desc; at != description->desc + description->used; ++at) {
        if (!has_odd_stride(at)) continue;
        at->elem.blocklen = run_length(at);
        at->elem.common.type = OPAL_DATATYPE_UINT1;
    }
}

ompi_datatype_t* type_for_pml(const simx_type* type) {
    if (!type) return MPI_BYTE;
    ompi_datatype_t* const given = type->handle;
    if (!hides_gap(type) && !has_odd_strides(&given->super.opt_desc)) return given;
    /* ompi_datatype_duplicate would format a name, which takes much stack. */
    ompi_datatype_t* const mended = ompi_datatype_create((int32_t)given->super.desc.used + 2);
    if (!mended) return NULL;
    opal_datatype_clone(&given->super, &mended->super);
    mended->super.flags &= ~OMPI_DATATYPE_FLAG_PREDEFINED;
    if (hides_gap(type)) mended->super.flags &= ~OPAL_DATATYPE_FLAG_NO_GAPS;
    describe_odd_strides_as_bytes(&mended->super.opt_desc);
    return mended;
}
