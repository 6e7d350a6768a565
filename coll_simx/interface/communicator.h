// A communicator, and which of its sequences a call belongs to.
#pragma once

#include "interface/arguments.h"
#include "interface/dispatcher.h"

// A dispatcher is made when it is first used, so an idle communicator is only this.
struct simx_communicator : simx::Membership {
    enum Form { blocking, nonblocking, for_host, forms };

    using Membership::Membership;

    simx::Dispatcher& dispatcher(Form form) { return dispatchers[form] ? *dispatchers[form] : add_dispatcher(form); }
    SIMX_LONG_PATH simx::Dispatcher& add_dispatcher(Form form) {
        return *(dispatchers[form] = std::make_unique<simx::Dispatcher>(
                     *this, form == blocking ? one_thread : *process.settings.threads));
    }

    static constexpr bool one_thread = false;
    std::unique_ptr<simx::Dispatcher> dispatchers[forms];
    std::vector<size_t> offsets; // for blocking calls
};

namespace simx {

// Open MPI's bindings let only some ranks into an empty call, so it must leave no trace.
inline bool is_empty(const Call& call) {
    if (!simx_has(call.collective, SIMX_COMMON_SIZE)) return false;
    if (call.remote_size == 0) return call.bytes == 0;
    return !simx_has(call.collective, SIMX_ROOTED) && call.collective != simx_allgatherv && call.in.whole().empty() &&
           call.out.whole().empty();
}

// Whether they may turn a rank away from a call in which others have data.
inline bool may_be_skipped(const Call& call, bool blocking) {
    if (simx_has(call.collective, SIMX_COUNTS)) return false;
    return (call.remote_size > 0 && simx_has(call.collective, SIMX_ROOTED)) ||
           (blocking && simx_has(call.collective, SIMX_NEIGHBORHOOD));
}

// Such calls match by order between two that count. A skipped neighbor_allgather can leave messages behind, so it does
// not share its number with the others.
inline uint32_t number_aside(const Sequence& counted, simx_collective collective) {
    return 2 * counted.next + (collective != simx_neighbor_allgather);
}

} // namespace simx
