// Sending over a link, by whichever transport it has. A send may not finish before its receive has been posted.
#pragma once

#include "engine/execution.h"

namespace simx {

Task send_slowly(Execution& execution, Link link, Data data);

inline Task send(Execution& execution, const Link& link, const Data& data) {
    count_send(execution, data.size());
    if (link.has_channel && !execution.takes_detours() && !(execution.is_sending() && execution.turn_of(link.peer)) &&
        link.neighbor->outbox.send_at_once(execution.envelope(link), data)) {
        execution.counters().add(SIMX_SHARED_MESSAGES);
        // In an exchange, the peer's fragment has come during that copy.
        if (data.size() > Slot::capacity) link.neighbor->inbox.fetch_header();
        return {};
    }
    return send_slowly(execution, link, data);
}

// Sends the same data over several links, which it may reorder before it returns. Those with a free channel share one
// copy.
Task multicast(Execution& execution, std::span<Link> links, Data data, size_t longest_fragment);

} // namespace simx
