// Sending over a link, by whichever transport it has. A send may not finish before its receive has been posted.
#pragma once

#include "engine/sequence.h"

namespace simx {

Task send_in_turn(Sequence& sequence, Link& link, Data data);

inline Task send(Sequence& sequence, Link& link, const Data& data) {
    sequence.counters().add(SIMX_MESSAGES);
    sequence.counters().add(SIMX_BYTES_MOVED, data.size());
    if (link.outbox.is_open() && link.sends.idle() && data.size() <= fragment_size && link.outbox.has_room() &&
        link.outbox.put(data, data.size(), true)) {
        sequence.counters().add(SIMX_SHARED_MESSAGES);
        return {};
    }
    return send_in_turn(sequence, link, data);
}

// Sends the same data over several links, which it reads before it returns. Those with a free channel share one copy.
Task multicast(Sequence& sequence, std::span<Link* const> links, Data data);

} // namespace simx
