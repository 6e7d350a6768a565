/* Keeps simx's tags apart from those of Open MPI's own components. */
#ifndef SIMX_MCA_TAGS_H
#define SIMX_MCA_TAGS_H

#include "mca/module.h"

int simx_tag_count(void);
static inline int simx_pml_tag(int tag) {
    return tag - mca_pml.pml_max_tag;
}

void simx_rewind_foreign_tags(const simx_module* module, const simx_call* call);
static inline void simx_keep_foreign_tags_away(const simx_module* module, const simx_call* call) {
    if (OPAL_UNLIKELY(module->network.comm->c_nbc_tag < -(mca_pml.pml_max_tag >> 2)))
        simx_rewind_foreign_tags(module, call);
}

#endif
