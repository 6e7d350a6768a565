// Reads a PMIx locality string. It lists the objects of each kind that a process is bound to, in hwloc's notation.
#include <hwloc.h>

#include <string>

#include "simx/core.h"

namespace {

struct Objects {
    int16_t first = -1;
    bool single = false;

    int16_t only() const { return single ? first : int16_t(-1); }
};

Objects objects_of(const char* locality, const char* kind) {
    const std::string fields = std::string(":") + locality, tag = std::string(":") + kind;
    const size_t field = fields.find(tag);
    if (field == std::string::npos) return {};
    const size_t start = field + tag.size();
    const std::string list = fields.substr(start, fields.find(':', start) - start);

    Objects objects;
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    if (set && hwloc_bitmap_list_sscanf(set, list.c_str()) == 0 && hwloc_bitmap_first(set) <= INT16_MAX)
        objects = {int16_t(hwloc_bitmap_first(set)), hwloc_bitmap_weight(set) == 1};
    hwloc_bitmap_free(set);
    return objects;
}

} // namespace

simx_domains simx_parse_locality(const char* locality) try {
    const Objects numa = objects_of(locality, "NM");
    // One core lies in several NUMA domains where it has several kinds of memory.
    return {objects_of(locality, "SK").only(), objects_of(locality, "CR").single ? numa.first : numa.only(),
            objects_of(locality, "L3").only()};
} catch (const std::bad_alloc&) {
    return {-1, -1, -1};
}
