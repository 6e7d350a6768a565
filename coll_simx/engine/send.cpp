#include "engine/send.h"

#include "engine/message.h"
#include "engine/pour.h"

namespace simx {
namespace {

// Messages with one tag keep their order here only if each has been received before the next is sent.
Task send_one_at_a_time(Execution& execution, int peer, Data data) {
    Execution::Turn turn;
    execution.draw(turn, peer);
    co_await Until([&] { return execution.turn_of(peer) == &turn; });
    const Task sent = send_message(execution, peer, execution.tag(), data, SIMX_SYNCHRONOUS);
    co_await sent;
    turn.pass();
}

bool can_share_cells(Execution& execution, const Link& link) {
    return link.has_channel && !execution.takes_detours() && !execution.turn_of(link.peer) &&
           link.neighbor->outbox.reads_cells() && !link.neighbor->outbox.is_congested();
}

bool must_be_staged(const Data& data) {
    return data.on_device() && !data.empty() &&
           (data.size() < long_device_data || (data.cuts_elements() && !data.device_run()));
}

// Nothing is sent in place of what could not be copied, which is an error for the receiver too.
Data stage(Execution& execution, const Scratch& staging, const Data& data) {
    const int earlier = std::exchange(execution.copy_failure, SIMX_SUCCESS);
    copy(staging.data(), data);
    if (execution.copy_failure) return {};
    execution.copy_failure = earlier;
    return staging.data();
}

Task send_staged(Execution& execution, Link link, Data data) {
    const Scratch staging(execution.arena(), data.size());
    co_await send_slowly(execution, link, stage(execution, staging, data));
}

// One copy serves all readers.
Task multicast_staged(Execution& execution, std::span<const Link> links, Data data) {
    const Scratch staging(execution.arena(), data.size());
    const Data staged = stage(execution, staging, data);
    Tasks sent;
    for (const Link& link : links) sent.add(send(execution, link, staged));
    co_await sent;
}

} // namespace

Task send_slowly(Execution& execution, Link link, Data data) {
    if (execution.copy_failure) execution.mistrust(execution.copy_failure);
    if (execution.has_left()) return {};
    if (must_be_staged(data)) return send_staged(execution, link, data);
    if (execution.is_tainted()) data = {};
    if (execution.watch) execution.watch->transferring(true, link.peer, data.size(), link.has_channel);
    if (link.has_channel) return pour(execution, {&link, 1}, data, long_fragment);

    Context& context = execution.context();
    if (simx_host_may_overtake(context.network())) return send_one_at_a_time(execution, link.peer, data);
    return send_message(execution, link.peer, execution.tag(), data,
                        context.must_wait_for(link.peer) ? SIMX_SYNCHRONOUS : 0);
}

Task multicast(Execution& execution, std::span<Link> links, Data data, size_t longest_fragment) {
    if (must_be_staged(data)) return multicast_staged(execution, links, data);
    Tasks sent;
    size_t sharing = 0;
    for (const Link link : links) {
        if (can_share_cells(execution, link) && !data.on_device())
            links[sharing++] = link;
        else
            sent.add(send(execution, link, data));
    }
    if (sharing > 0) {
        execution.counters().add(SIMX_MESSAGES, sharing);
        execution.counters().add(SIMX_BYTES_MOVED, data.size());
        sent.add(pour(execution, links.first(sharing), data, longest_fragment));
    }
    return sent.join(execution);
}

} // namespace simx
