// Sending over a link, by whichever transport it has. A send may not finish before its receive has been posted.
#pragma once

#include "engine/sequence.h"

namespace simx {

Task send_in_turn(Sequence& sequence, Link& link, Data data);

inline Task send(Sequence& sequence, Link& link, const Data& data) {
    sequence.counters().add(SIMX_MESSAGES);
    sequence.counters().add(SIMX_BYTES_MOVED, data.size());
    if (link.outbox.is_open() && link.sends.idle() && data.size() <= long_fragment && link.outbox.has_room() &&
        link.outbox.put(data, data.size(), true)) {
        sequence.counters().add(SIMX_SHARED_MESSAGES);
        // In an exchange, the peer's fragment has come during that copy.
        if (data.size() > Slot::capacity && link.inbox.is_open()) link.inbox.fetch_header();
        return {};
    }
    return send_in_turn(sequence, link, data);
}

// Sends the same data over several links, which it reads before it returns. Those with a free channel share one copy.
Task multicast(Sequence& sequence, std::span<Link* const> links, Data data, size_t longest_fragment);

} // namespace simx
