/* Open MPI's description of a datatype: a list of entries, which ends with a mark. An entry is strided runs of bytes,
 * or a loop over the list that follows it. */
#ifndef SIMX_MCA_DESCRIPTION_H
#define SIMX_MCA_DESCRIPTION_H

#include "mca/datatype.h"
#include "opal/datatype/opal_datatype_internal.h"

typedef const dt_elem_desc_t* entry;

static inline bool is_loop(entry at) {
    return at->elem.common.type == OPAL_DATATYPE_LOOP;
}

static inline bool is_end(entry at) {
    return at->elem.common.type == OPAL_DATATYPE_END_LOOP;
}

static inline size_t basic_size(entry at) {
    return opal_datatype_basicDatatypes[at->elem.common.type]->size;
}

static inline size_t run_length(entry at) {
    return at->elem.blocklen * basic_size(at);
}

static inline size_t bytes_of(entry at) {
    return is_loop(at) ? at->loop.loops * at[at->loop.items].end_loop.size : at->elem.count * run_length(at);
}

/* The next entry of the same list. */
static inline entry after(entry at) {
    return at + 1 + (is_loop(at) ? at->loop.items : 0);
}

/* index.c: the entry of a list that holds its byte `*offset`, which becomes the offset within that entry. */
entry simx_seek(const simx_index* index, entry list, size_t* offset);

#endif
