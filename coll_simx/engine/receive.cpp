#include "engine/receive.h"

#include "engine/handshake.h"
#include "engine/message.h"

namespace simx {

Task receive_in_turn(Sequence& sequence, Link& link, Data data, Parcel* parcel) {
    Inbox& inbox = link.inbox;
    const uint32_t ticket = link.receives.draw();
    co_await Until([&] { return link.receives.is_turn_of(ticket); });
    if (link.may_share && !inbox.is_open() && sequence.is_time_for_channel(ticket))
        co_await open_channel(sequence, link, false);

    if (!inbox.is_open()) {
        const Task received =
            receive_message(sequence, link.peer, tags::message(ticket), parcel ? parcel->make_room(sequence) : data);
        link.receives.pass();
        link.unanswered = 0; // this rank cannot leave the call before the peer has entered it
        co_await received;
        co_return;
    }

    for (size_t arrived = 0;;) {
        co_await Until([&] { return inbox.has_fragment(); }, link.peer);
        if (parcel) {
            if (parcel->borrow(inbox)) break;
            data = std::exchange(parcel, nullptr)->make_room(sequence);
        }
        const Carrier carrier = inbox.carrier();
        const size_t size = inbox.size();
        const bool last = inbox.is_last();
        const int tag = tags::fragment(inbox.position());
        const Data room = data[{arrived, size}];
        inbox.take(room);
        if (carrier == Carrier::message) co_await receive_message(sequence, link.peer, tag, room);
        if (carrier != Carrier::offer) arrived += size;
        if (arrived > data.size()) sequence.note(SIMX_ERROR_TRUNCATED);
        if (last) break;
        co_await next_turn(link.peer);
    }
    link.receives.pass();
}

} // namespace simx
