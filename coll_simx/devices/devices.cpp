#include "devices/devices.h"

namespace simx {
namespace {

void for_each_device_type(const simx_group& group, const Call& call, auto visit) {
    const BlockCounts counts(group, call);
    for (const std::span<simx_type> types : {call.in.types(counts.in), call.out.types(counts.out)})
        for (simx_type& type : types)
            if (type.on_device) visit(type);
}

bool moves_long_blocks(const Call& call) {
    return !simx_has(call.collective, SIMX_REDUCES) && call.bytes >= long_device_data;
}

} // namespace

BlockCounts::BlockCounts(const simx_group& group, const Call& call) {
    const int peers = group.remote_size ? group.remote_size : group.size;
    switch (call.collective) {
        case simx_scatter:
        case simx_scatterv: in = peers; break;
        case simx_alltoall:
        case simx_alltoallv:
        case simx_alltoallw: in = peers; [[fallthrough]];
        case simx_gather:
        case simx_gatherv:
        case simx_allgather:
        case simx_allgatherv: out = peers; break;
        default:
            if (!call.neighbors) break;
            out = call.neighbors->source_count;
            if (!simx_has(call.collective, SIMX_ONE_INPUT)) in = call.neighbors->destination_count;
    }
}

bool concerns_devices(const Context& context, const Call& call) {
    bool concerns = context.has_devices() && (moves_long_blocks(call) || call.bytes > shortest_reduction_piece);
    for_each_device_type(context.group(), call, [&](const simx_type& /*type*/) { concerns = true; });
    return concerns;
}

DeviceCall::DeviceCall(const Team& team, const Call& call) : team_(team), call_(call) {
    Execution& execution = team.execution();
    execution.follows_device_rules = execution.context().has_devices() && moves_long_blocks(call);
    for_each_device_type(execution.context().group(), call,
                         [&](simx_type& type) { type.device.failure = &execution.copy_failure; });
}

DeviceCall::~DeviceCall() {
    Execution& execution = team_.execution();
    execution.follows_device_rules = false;
    if (const int failure = std::exchange(execution.copy_failure, 0)) execution.note(failure);
}

Task DeviceCall::run(const Choice& choice) const {
    return (simx_has(call_.collective, SIMX_REDUCES) ? reduce_with_devices : move_with_devices)(team_, call_, choice);
}

} // namespace simx
