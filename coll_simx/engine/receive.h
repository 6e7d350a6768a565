// Receiving over a link, by whichever transport it has. Bytes that do not fit are dropped and reported.
#pragma once

#include "engine/sequence.h"

namespace simx {

inline void count_receive(Sequence& sequence, size_t size) {
    sequence.counters().add(SIMX_RECEIVES);
    sequence.counters().add(SIMX_BYTES_MOVED, size);
}

// Whether the next message is at the front of the channel, whole and of the expected size.
inline bool has_arrived(Sequence& sequence, Link& link, size_t size) {
    Inbox& inbox = link.inbox;
    return inbox.is_open() && link.receives.idle() && size <= long_fragment && sequence.linger([&] {
        inbox.expect(size);
        return inbox.has_fragment();
    }) && inbox.holds_message_of(size);
}

class Parcel;
// Fills `parcel`, if there is one, instead of `data`.
Task receive_in_turn(Sequence& sequence, Link& link, Data data, Parcel* parcel);

inline Task receive(Sequence& sequence, Link& link, const Data& data) {
    count_receive(sequence, data.size());
    if (!has_arrived(sequence, link, data.size())) return receive_in_turn(sequence, link, data, nullptr);
    link.inbox.take(data);
    return {};
}

// A message that is read where it arrives: in the sender's shared memory if it can be, otherwise in scratch.
class Parcel {
  public:
    Parcel() = default;
    Parcel(const Parcel&) = delete;
    ~Parcel() { give_back(); }

    // Drops any earlier message.
    void receive(Sequence& sequence, Link& link, size_t size) {
        give_back();
        size_ = size;
        count_receive(sequence, size);
        if (!has_arrived(sequence, link, size))
            arrival_ = receive_in_turn(sequence, link, {}, this);
        else if (!borrow(link.inbox))
            link.inbox.take(make_room(sequence));
    }
    auto operator co_await() const { return arrival_.operator co_await(); }

    // The bytes, valid until give_back(). The time between the two tells the channel what reading costs.
    Data open() {
        if (!lender_) return scratch_.first(size_);
        stopwatch_ = Stopwatch(loan_.reference.advice.timed);
        return {loan_.cell->data(), size_};
    }
    void give_back() {
        if (lender_) std::exchange(lender_, nullptr)->give_back(loan_, stopwatch_.nanoseconds());
    }

  private:
    friend Task receive_in_turn(Sequence& sequence, Link& link, Data data, Parcel* parcel);

    bool borrow(Inbox& inbox) {
        if (inbox.carrier() != Carrier::cell || !inbox.holds_message_of(size_)) return false;
        loan_ = inbox.borrow();
        lender_ = &inbox;
        return true;
    }
    Data make_room(Sequence& sequence) {
        if (scratch_.data().size() < size_) scratch_ = Scratch(sequence.arena(), size_);
        return scratch_.first(size_);
    }

    size_t size_ = 0;
    Inbox* lender_ = nullptr;
    Inbox::Loan loan_;
    Stopwatch stopwatch_{false};
    Scratch scratch_;
    Task arrival_;
};

} // namespace simx
