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

} // namespace

Task send_slowly(Execution& execution, Link link, Data data) {
    if (execution.has_left()) return {};
    if (execution.is_tainted()) data = {};
    if (execution.watch) execution.watch->transferring(true, link.peer, data.size(), link.has_channel);
    if (link.has_channel) return pour(execution, {&link, 1}, data, long_fragment);

    Context& context = execution.context();
    if (simx_host_may_overtake(context.network())) return send_one_at_a_time(execution, link.peer, data);
    return send_message(execution, link.peer, execution.tag(), data,
                        context.must_wait_for(link.peer) ? SIMX_SYNCHRONOUS : 0);
}

Task multicast(Execution& execution, std::span<Link> links, Data data, size_t longest_fragment) {
    Tasks sent;
    size_t sharing = 0;
    for (const Link link : links) {
        if (can_share_cells(execution, link))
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
