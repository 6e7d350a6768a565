#include "topology/domains.h"

namespace simx {

simx_domains domains_of(hwloc_topology_t topology, hwloc_const_cpuset_t processors) {
    const auto holder = [&](hwloc_obj_type_t type) -> int16_t {
        for (hwloc_obj_t object = nullptr; (object = hwloc_get_next_obj_by_type(topology, type, object));)
            if (hwloc_bitmap_isincluded(processors, object->cpuset)) return int16_t(object->logical_index);
        return -1;
    };
    return {holder(HWLOC_OBJ_PACKAGE), holder(HWLOC_OBJ_NUMANODE), holder(HWLOC_OBJ_L3CACHE)};
}

simx_domains own_domains() {
    simx_domains domains{-1, -1, -1};
    hwloc_topology_t topology = nullptr;
    if (hwloc_topology_init(&topology) != 0) return domains;
    // Every rank of a node does this at once, so none may hop over the others' processors to ask them.
    hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
    hwloc_cpuset_t processors = hwloc_bitmap_alloc();
    if (processors && hwloc_topology_load(topology) == 0 && hwloc_get_cpubind(topology, processors, 0) == 0)
        domains = domains_of(topology, processors);
    hwloc_bitmap_free(processors);
    hwloc_topology_destroy(topology);
    return domains;
}

} // namespace simx
